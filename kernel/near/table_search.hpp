// The table method of searching a puzzle's neighbourhood. It tries every set R of clues to delete,
// and reads the solutions and witnesses of what is left from a `GridTable`.
//
// Once R is deleted, the solutions are the grids that contradict only clues in R. The witnesses of
// a kept clue g, which prove that g is needed, are the grids that contradict g and otherwise only
// clues in R. An added clue must leave every g a witness, so we call a candidate alive if it lies
// in some witness of each g. Few solutions can be made unique by adding alive candidates, and only
// those solutions go on to `Completions`.
//
// The clues are divided into weak and strong ones (grids/weak_clues.hpp). If R has the full `minus`
// clues and all are strong, then the table lacks some witnesses of the strong kept clues. In that
// case only the weak clues narrow the search, and the strong clues are checked in each puzzle that
// it finds.
//
// The parent's own clues are never alive. Putting a deleted clue back is the same as a smaller R
// with one addition fewer, so the search visits the smaller sets too.
//
// The search is depth first, and each R reuses the work done for R without its last clue. A set of
// k clues has 2^(k-1) subsets that hold its last clue, and each of those costs one look-up in the
// table for every kept clue.
#pragma once

#include "base/buffer.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/finds.hpp"
#include "base/grid.hpp"
#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "base/wanted.hpp"
#include "grids/candidates.hpp"
#include "grids/clue_order.hpp"
#include "grids/grid_table.hpp"
#include "near/completions.hpp"
#include "near/deleted_clues.hpp"
#include "near/grid_list.hpp"
#include "solve/board.hpp"
#include "solve/solver.hpp"

namespace cluehunt::VARIANT {

// One thread's search through the sets of deleted clues. The threads of a search share one table.
class TableSearch {
 public:
  TableSearch(const GridTable& table, const Puzzle& parent, int minus, int plus,
              const Wanted& wanted, JobShare jobs, ResultCount count, WorkCounter& work)
      : order_(table.order()),
        parent_board_(parent),
        puzzle_(parent),
        minus_(minus),
        plus_(plus),
        wanted_(wanted),
        jobs_(jobs),
        count_(count),
        work_(work),
        deleted_(table, minus) {
    for (int clue = 0; clue < order_.size; ++clue) suspects_[clue] = clue;
    for (int digit = 0; digit < 9; ++digit) {
      Cells others = Cells::all();
      for (int cell = 0; cell < 81; ++cell) {
        if (parent[cell] == digit + 1) others -= Cells::of(cell);
      }
      not_own_.add(digit, others);
    }
  }

  // Returns this thread's share of the results. To show progress, it adds 1 to `examined` for each
  // set of deleted clues that it examines.
  std::vector<Puzzle> run(std::atomic<u64>& examined) {
    examined_ = &examined;
    visit(0);
    return std::move(found_);
  }

 private:
  // Returns the depth at which the search is split between threads. Each set of this many deleted
  // clues is one job, together with all the sets that extend it. Each smaller set is a job by
  // itself.
  int shared_depth() const { return std::min(minus_, 2); }

  // Examines the current set of deleted clues, and then recurses with each further deletion from
  // clue number `next_clue` on.
  void visit(int next_clue) {
    const int depth = deleted_.size();
    const bool is_ours = depth > 0 && depth >= shared_depth();
    if (is_ours || jobs_.claim_next()) examine();
    if (depth == minus_) return;
    for (int clue = next_clue; clue < order_.size; ++clue) {
      if (depth + 1 == shared_depth() && !jobs_.claim_next()) continue;
      const u8 digit = std::exchange(puzzle_[order_.cells[clue]], 0);
      deleted_.push(clue);
      visit(clue + 1);
      deleted_.pop();
      puzzle_[order_.cells[clue]] = digit;
    }
  }

  // Finds the results that contain all the parent's kept clues, and none of the currently deleted
  // clues.
  void examine() {
    const int depth = deleted_.size(), most = plus_ - (minus_ - depth);
    const GridList& solutions = deleted_.solutions();
    work_.add(1 << depth);
    examined_->fetch_add(1, std::memory_order_relaxed);
    fewest_ = wanted_.fewest_to_add(order_.size - depth);
    if (most < fewest_ || (most == 0 && solutions.size() != 1)) return;
    Candidates alive = not_own_;
    deleted_.keep_in_witnesses(alive);
    solutions.each_distinguishable(alive, work_, [&](u32 index, Cells cells) {
      if (cells.size() >= fewest_) complete(index, cells, most);
    });
  }

  // Finds the results whose solution is `deleted_.solutions()[index]`, by adding up to `most` of
  // that solution's cells in `alive` as clues.
  void complete(u32 index, Cells alive, int most) {
    work_.add(1 + deleted_.solutions().size() / 16);
    const int known = deleted_.known();
    completions_.reset(deleted_.solutions(), index, alive);
    const auto may_stay_needed = [&](int clue) {
      if (clue >= known) return true;
      const GridList& witnesses = deleted_.witnesses(clue);
      work_.add(1 + witnesses.size() / 16);
      return completions_.add_witnesses(witnesses);
    };
    if (!all_kept_clues(may_stay_needed)) return;
    completions_.each(most, work_, [&](Cells added) {
      if (!wanted_.has(order_.size - deleted_.size() + added.size(), 1)) return;
      if (!all_kept_clues([&](int clue) { return clue < known || is_needed(clue, added); })) return;
      Puzzle puzzle = puzzle_;
      while (added) {
        const int cell = added.pop();
        puzzle[cell] = completions_.solution().digit_at(cell) + 1;
      }
      count_.add();
      found_.push_back(puzzle);
    });
  }

  // Says whether `test(clue)` is true for every kept clue. A clue that fails is moved to the front
  // of `suspects_`, so that it is tried first the next time.
  bool all_kept_clues(auto&& test) {
    for (int at = 0; at < order_.size; ++at) {
      if (deleted_.has(suspects_[at]) || test(suspects_[at])) continue;
      std::rotate(suspects_, suspects_ + at, suspects_ + at + 1);
      return false;
    }
    return true;
  }

  // Says whether the kept clue `clue` is still needed once the `added` cells of the current
  // solution are clues. That takes a witness which matches the solution in those cells. The table's
  // witnesses are tried first. A witness that the table lacks must contradict `clue` and every
  // deleted clue, so the solver looks only for such a grid.
  bool is_needed(int clue, Cells added) {
    const Grid& solution = completions_.solution();
    const auto agrees = [&](const Grid& grid) { return !(grid.difference(solution) & added); };
    if (deleted_.any_witness(clue, agrees)) return true;
    Board board = parent_board_;
    for (int other = 0; other < order_.size; ++other) {
      if (other == clue || deleted_.has(other)) board.contradict(order_.cells[other]);
    }
    while (added) {
      const int cell = added.pop();
      board.place(cell, solution.digit_at(cell));
    }
    return count_solutions(board, 1, work_);
  }

  const ClueOrder& order_;
  Board parent_board_;
  Puzzle puzzle_;  // The parent without the deleted clues.
  int minus_, plus_;
  const Wanted& wanted_;
  JobShare jobs_;
  std::atomic<u64>* examined_ = nullptr;
  ResultCount count_;
  WorkCounter& work_;

  DeletedClues deleted_;
  int fewest_ = 0;        // The fewest clues that `puzzle_` must gain to reach a wanted size.
  u8 suspects_[81];       // The clues' numbers, with the latest to fail a test first.
  Candidates not_own_{};  // Every candidate but the parent's clues.

  Completions completions_;
  std::vector<Puzzle> found_;
};

}  // namespace cluehunt::VARIANT
