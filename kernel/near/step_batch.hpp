// Takes the walk's step (delete one clue, then add some) from each puzzle of a batch, however many
// clues the puzzle has.
//
// `Step` holds every grid that contradicts at most one of the parent's clues, and a parent with few
// clues has millions of those. Such a parent goes to `SolverSearch` instead, which gives the same
// results in almost no memory.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/finds.hpp"
#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "base/wanted.hpp"
#include "near/additions.hpp"
#include "near/solver_search.hpp"
#include "near/step.hpp"
#include "solve/solver.hpp"

namespace cluehunt::VARIANT {

// The results of a batch. `solutions[i]` is the number of solutions of `finds.puzzles[i]`.
struct StepFinds {
  Finds finds;
  std::vector<u64> solutions;
};

// Takes the steps of one batch, on one thread. The solutions of every result are counted, so no
// entry of `wanted` may be `Wanted::kAnyNumber`. `memory` is a limit in bytes.
class StepBatch {
 public:
  StepBatch(const Wanted& wanted, u64 memory, WorkCounter& work)
      : wanted_(wanted), memory_(memory), work_(work), step_(wanted, work) {}

  // Returns the results of all the `parents`, adding at most `plus[i]` clues to parent i. A parent
  // whose results exceed the memory limit is reported as unfinished, with no results.
  StepFinds run(Puzzles parents, const u8* plus) {
    for (u32 source = 0; source < parents.size(); ++source) {
      std::atomic<u64> results = 0;
      const ResultCount count(results, memory_ / kBytesPerResult);
      try {
        if (!step_dense(parents[source], plus[source], source, count)) {
          step_sparse(parents[source], plus[source], source, count);
        }
      } catch (const TooManyResults&) {
        found_.finds.give_up(source);
        found_.solutions.resize(found_.finds.puzzles.size());
      }
    }
    return std::exchange(found_, {});
  }

 private:
  // `Step` is used only for a parent with at least `kFewestClues` clues and at most `kMostGrids`
  // close grids (near/close_grids.hpp).
  static constexpr int kFewestClues = 26;
  static constexpr u64 kMostGrids = 1 << 16;
  // The bytes budgeted for each close grid, including its differences from the solutions and room
  // for the vectors to grow.
  static constexpr u64 kBytesPerGrid = 2048;

  // Takes the step with `Step`. Returns false, with no results, if `parent` has too few clues, too
  // many clues or too many close grids for that.
  bool step_dense(const Puzzle& parent, int plus, u32 source, ResultCount count) {
    if (count_clues(parent) < kFewestClues || count_clues(parent) > kMostListedClues) return false;
    const u64 most_grids = std::min(memory_ / kBytesPerGrid, kMostGrids);
    return step_.run(parent, plus, most_grids, [&](const Puzzle& puzzle, u64 solutions) {
      count.add();
      add(puzzle, source, solutions);
    });
  }

  // Takes the step with `SolverSearch`, and then counts the solutions of each result.
  void step_sparse(const Puzzle& parent, int plus, u32 source, ResultCount count) {
    std::atomic<u64> tickets = 0, sets = 0;
    Additions additions(wanted_, count, work_);
    for (const Puzzle& puzzle :
         SolverSearch(parent, 1, plus, additions, JobShare(tickets)).run(sets)) {
      const u64 most = wanted_.most_solutions[count_clues(puzzle)];
      add(puzzle, source, count_solutions(Board(puzzle), most, work_));
    }
  }

  void add(const Puzzle& puzzle, u32 source, u64 solutions) {
    found_.finds.add(puzzle, source);
    found_.solutions.push_back(solutions);
  }

  const Wanted& wanted_;
  u64 memory_;
  WorkCounter& work_;
  Step step_;
  StepFinds found_;
};

}  // namespace cluehunt::VARIANT
