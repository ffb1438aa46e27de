// Finds the wanted puzzles at {-minus,+plus} from a parent puzzle: those made by deleting `minus`
// clues and then adding at most `plus`. It uses the quicker of two methods.
//
// The table method (near/table_search.hpp) is for puzzles with many clues. A puzzle with 39 clues
// has 82,251 subsets of 35 clues, and nearly all the work on them is the same, so it is done once.
// One table of the grids that contradict at most minus + 1 clues holds every subset's solutions. It
// also holds the witnesses, the grids which prove that a kept clue is still needed. It takes
// hundreds of megabytes, even without the witnesses that are seldom asked for
// (grids/weak_clues.hpp).
//
// Puzzles with few clues have too many such grids. For them, the solver method
// (near/solver_search.hpp) adds clues to each subset separately, in almost no memory. Both methods
// give the same results.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/finds.hpp"
#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "base/wanted.hpp"
#include "grids/clue_set_ranks.hpp"
#include "grids/grid_table.hpp"
#include "grids/templates.hpp"
#include "grids/weak_clues.hpp"
#include "near/additions.hpp"
#include "near/solver_search.hpp"
#include "near/table_search.hpp"

namespace cluehunt::VARIANT {

// Which method to use. The values must match `Method` in moves/near.py. Only the solver method
// finds puzzles with several solutions, so it is used whenever those are wanted.
enum Method : u8 { kQuickest, kTable, kSolver };

// Searches the neighbourhood of one parent at a time. After `reset`, call `list`, `file`, `unite`
// and `search` in that order. The first three build the table, and do nothing under the solver
// method. Several threads may share any stage but `file`, and all must finish a stage before the
// next begins. The constructor's `memory` is a limit in bytes, on the table and separately on the
// results.
class Neighbourhood {
 public:
  Neighbourhood(int plus, const Wanted& wanted, Method method, u64 memory)
      : plus_(plus),
        wanted_(wanted),
        method_(wanted.has_multis() ? kSolver : method),
        most_results_(memory / kBytesPerResult),
        table_(memory) {}

  // Starts on `parent`, from which `minus` clues will be deleted. `minus` must not exceed its
  // number of clues.
  void reset(const Puzzle& parent, int minus, WorkCounter& work) {
    parent_ = parent;
    minus_ = minus;
    tickets_ = results_ = sets_seen_ = 0;
    too_many_ = false;
    prefers_table_ = method_ == kTable || (method_ == kQuickest && table_is_quicker());
    prefers_table_ &= count_clues(parent) <= kMostListedClues;
    if (prefers_table_) table_.reset(parent, weakest_first(parent, minus, work), minus + 1);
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

  // Returns the results, perhaps with repeats. If several threads call this together, each gets a
  // share of the results. Check `gave_up` afterwards.
  std::vector<Puzzle> search(WorkCounter& work) {
    if (gave_up()) return {};
    ResultCount count(results_, most_results_);
    try {
      if (has_table()) {
        return TableSearch(table_, parent_, minus_, plus_, wanted_, JobShare(tickets_), count, work)
            .run(sets_seen_);
      }
      Additions additions(wanted_, count, work);
      return SolverSearch(parent_, minus_, plus_, additions, JobShare(tickets_)).run(sets_seen_);
    } catch (const TooManyResults&) {
      too_many_ = true;
      return {};
    }
  }

  // Says whether the table or the results exceeded the memory limit, so that results are missing.
  bool gave_up() const { return too_many_ || table_too_large(); }

  bool table_too_large() const { return prefers_table_ && table_.too_large(); }

  // Estimates how much of the search is done, from 0 to 1. Any thread may call this while the
  // stages run.
  double progress() const {
    const double searched = sets_seen_ / ClueSetRanks::count(count_clues(parent_), minus_);
    return prefers_table_ ? kListing * table_.share_listed() + (1 - kListing) * searched : searched;
  }

  u32 grid_count() const { return has_table() ? table_.grid_count() : 0; }

 private:
  // The share of the table method's time that the `list` stage usually takes.
  static constexpr double kListing = 0.6;

  bool has_table() const { return prefers_table_ && !table_.too_large(); }

  // Predicts whether the table method will beat the solver method. The table grows about 1.6-fold
  // with each clue fewer, and the solver's work grows with each clue that may be added.
  // `kFewestLeft[plus]` is the number of clues left after the deletions at which the two methods'
  // measured times cross.
  bool table_is_quicker() const {
    constexpr int kFewestLeft[] = {34, 33, 30, 27, 23};
    return minus_ + plus_ > 1 && count_clues(parent_) - minus_ >= kFewestLeft[std::min(plus_, 4)];
  }

  Puzzle parent_{};
  int minus_ = 0, plus_;
  Wanted wanted_;
  Method method_;
  u64 most_results_;
  GridTable table_;
  bool prefers_table_ = false;
  std::atomic<bool> too_many_ = false;
  std::atomic<u64> tickets_ = 0, results_ = 0, sets_seen_ = 0;
};

// Searches the neighbourhood of each of `parents` in turn, on this thread, deleting `minus[i]`
// clues from parent i. A parent that exceeds the memory limit is reported as unfinished, with no
// results.
inline Finds find_near(Puzzles parents, const u8* minus, Neighbourhood& neighbourhood,
                       WorkCounter& work) {
  Finds finds;
  for (u32 source = 0; source < parents.size(); ++source) {
    neighbourhood.reset(parents[source], minus[source], work);
    neighbourhood.list(work);
    neighbourhood.file(work);
    neighbourhood.unite(work);
    for (const Puzzle& puzzle : neighbourhood.search(work)) finds.add(puzzle, source);
    if (neighbourhood.gave_up()) finds.give_up(source);
  }
  return finds;
}

}  // namespace cluehunt::VARIANT
