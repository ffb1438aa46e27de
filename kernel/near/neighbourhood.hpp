// The minimal puzzles at {-minus,+plus} from a parent, by one of two methods.
//
// A 39 has 82,251 subsets of 35 clues, and nearly all the work on them is shared. So it is done
// once: one table of the grids that contradict at most minus + 1 clues holds every subset's
// solutions, and every witness that a kept clue is needed. No solver runs after that. Sparse
// puzzles have too many such grids, and there the solver drives the search (additions.hpp).
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/finds.hpp"
#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/grid_table.hpp"
#include "near/additions.hpp"
#include "near/solver_walk.hpp"
#include "near/table_walk.hpp"

namespace cluehunt::VARIANT {

// In the order of `Method` in moves/near.py.
enum Method : u8 { kQuickest, kQuickestThatFits, kTable, kSolver, kSolverWithMulti };

class Neighbourhood {
 public:
  Neighbourhood(int plus, Method method, u64 memory)
      : plus_(plus), method_(method), most_results_(memory / kBytesPerResult), table_(memory) {}

  // `minus` is at most the parent's number of clues.
  void reset(const Puzzle& parent, int minus) {
    parent_ = parent;
    minus_ = minus;
    tickets_ = results_ = 0;
    too_many_ = false;
    prefers_table_ = method_ == kTable || (method_ < kTable && table_is_quicker());
    if (prefers_table_) table_.reset(parent, minus + 1);
  }

  void list(WorkCounter& work) {
    if (prefers_table_) table_.list(work);
  }

  void file(WorkCounter& work) {
    if (has_table()) table_.file(work);
  }

  void unite(WorkCounter& work) {
    if (has_table()) table_.unite(work);
  }

  // Threads that call this together each get a share of the results.
  std::vector<Puzzle> search(WorkCounter& work) {
    if (gave_up()) return {};
    ResultCount count(results_, most_results_);
    try {
      if (has_table()) {
        return TableWalk(table_, parent_, minus_, plus_, JobShare(tickets_), count, work).run();
      }
      Additions additions(method_ == kSolverWithMulti, count, work);
      SolverWalk(parent_, minus_, plus_, additions, JobShare(tickets_)).run();
      return std::move(additions.found);
    } catch (const TooManyResults&) {
      too_many_ = true;
      return {};
    }
  }

  // Did the table or the results pass the memory limit? If so, the results are incomplete.
  bool gave_up() const {
    return too_many_ || (prefers_table_ && table_.too_large() && method_ != kQuickestThatFits);
  }

 private:
  bool has_table() const { return prefers_table_ && !table_.too_large(); }

  // The table grows about 1.6-fold with each clue fewer, and the solver's work with each clue that
  // may be added. These are the sizes where their times were measured to cross.
  bool table_is_quicker() const {
    constexpr int kFewestLeft[] = {34, 33, 30, 27, 23};
    return minus_ + plus_ > 1 && count_clues(parent_) - minus_ >= kFewestLeft[std::min(plus_, 4)];
  }

  Puzzle parent_{};
  int minus_ = 0, plus_;
  Method method_;
  u64 most_results_;
  GridTable table_;
  bool prefers_table_ = false;
  std::atomic<bool> too_many_ = false;
  std::atomic<u64> tickets_ = 0, results_ = 0;
};

// Searches each parent in turn, on this thread. One that passes `memory` is left unfinished.
inline Finds find_near(Puzzles parents, const u8* minus, Neighbourhood& neighbourhood,
                       WorkCounter& work) {
  Finds finds;
  for (u32 source = 0; source < parents.size(); ++source) {
    neighbourhood.reset(parents[source], minus[source]);
    neighbourhood.list(work);
    neighbourhood.file(work);
    neighbourhood.unite(work);
    for (const Puzzle& puzzle : neighbourhood.search(work)) finds.add(puzzle, source);
    if (neighbourhood.gave_up()) finds.give_up(source);
  }
  return finds;
}

}  // namespace cluehunt::VARIANT
