// The solver method.
#pragma once

#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "near/additions.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

// Walks every set of deleted clues, and adds clues above each. As in `TableWalk`, the parent's
// own clues are never added: putting one back is what a smaller set does.
class SolverWalk {
 public:
  SolverWalk(const Puzzle& parent, int minus, int plus, Additions& additions, JobShare jobs)
      : puzzle_(parent),
        own_(Places::of(parent)),
        minus_(minus),
        plus_(plus),
        additions_(additions),
        jobs_(jobs) {}

  void run() { walk(0, 0); }

 private:
  void walk(int depth, int next_cell) {
    const int most = plus_ - (minus_ - depth);
    // Threads share out the sets, or where one set is much of the work, its first added clues.
    if (most > 2 || (most > 1 && depth == 0)) {
      additions_.run(puzzle_, own_, most, &jobs_);
    } else if (most >= 0 && jobs_.claim_next()) {
      additions_.run(puzzle_, own_, most, nullptr);
    }
    for (int cell = next_cell; cell < 81 && depth < minus_; ++cell) {
      if (!puzzle_[cell]) continue;
      const u8 digit = std::exchange(puzzle_[cell], 0);
      walk(depth + 1, cell + 1);
      puzzle_[cell] = digit;
    }
  }

  Puzzle puzzle_;
  Places own_;
  int minus_, plus_;
  Additions& additions_;
  JobShare jobs_;
};

}  // namespace cluehunt::VARIANT
