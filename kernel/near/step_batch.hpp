// Takes the step from each puzzle of a batch, whatever its size.
//
// `Step` holds all of a parent's close grids, and a sparse parent has millions. Such a parent goes
// to the solver method instead, which gives the same results in almost no memory.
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

// The results of steps, and how many solutions each has.
struct StepFinds {
  Finds finds;
  std::vector<u64> solutions;
};

// The steps of one batch, on one thread. No size may want `Wanted::kAnyNumber` of solutions.
class StepBatch {
 public:
  StepBatch(const Wanted& wanted, u64 memory, WorkCounter& work)
      : wanted_(wanted), memory_(memory), work_(work), step_(wanted, work) {}

  // `plus` has a bound for each parent. One whose results pass the memory is left unfinished.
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
  static constexpr int kFewestClues = 26;
  static constexpr u64 kMostGrids = 1 << 16;
  static constexpr u64 kBytesPerGrid = 2048;  // With its differences, and room for lists to grow.

  // Returns false if the parent is too sparse for this, or too full.
  bool step_dense(const Puzzle& parent, int plus, u32 source, ResultCount count) {
    if (count_clues(parent) < kFewestClues || count_clues(parent) > kMostListedClues) return false;
    const u64 most_grids = std::min(memory_ / kBytesPerGrid, kMostGrids);
    return step_.run(parent, plus, most_grids, [&](const Puzzle& puzzle, u64 solutions) {
      count.add();
      add(puzzle, source, solutions);
    });
  }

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
