// The constants that steer a walk. `Steering` in moves/walk.py says what each one means.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"
#include "base/wanted.hpp"

namespace cluehunt::VARIANT {

struct WalkRule {
  // `penalties[n - 1]` is subtracted from the height of a puzzle with n solutions. The penalties
  // are measured in clues, and ascend. Python works them out, because logarithms may differ in
  // their last bit between machines.
  std::vector<double> penalties;
  double margin, highest_level, twins_from, near_twins_from;
  double twin_bonus, digit_bonus, repeat_penalty;

  // Returns a puzzle's height: its number of clues, less the penalty for its `solutions`. A walk
  // that was stored under other constants may hold puzzles with more solutions than `penalties`
  // covers, and those get the last penalty.
  double height(int clues, int solutions) const {
    return clues - penalties[std::min<std::size_t>(solutions, penalties.size()) - 1];
  }

  // Returns the `Wanted` table that accepts the puzzles whose height is `least` or more, and whose
  // number of solutions `penalties` covers.
  Wanted from_height(double least) const {
    Wanted wanted;
    u64 solutions = 0;
    for (int clues = 0; clues <= 81; ++clues) {
      while (solutions < penalties.size() && height(clues, solutions + 1) >= least) ++solutions;
      wanted.most_solutions[clues] = solutions;
    }
    return wanted;
  }
};

}  // namespace cluehunt::VARIANT
