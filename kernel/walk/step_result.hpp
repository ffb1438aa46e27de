// What a step of any kind of walk returns, and the limits that all kinds of step share.
#pragma once

#include "base/types.hpp"

namespace cluehunt::VARIANT {

// From a puzzle with fewer clues than this, a step adds at most two clues, or two orbits in a
// symmetric walk. Adding more would take minutes.
inline constexpr int kFewestCluesForFullStep = 31;
// If a puzzle has more twins than this, a step uses none of them.
inline constexpr u64 kMostTwins = 10'000;

// An irreducible puzzle that a step has found. It is not yet in canonical form.
struct StepResult {
  Puzzle puzzle;
  u8 solutions;
  bool is_twin;
  double bonus;  // Added to the puzzle's merit, which is its priority in the walk's queue.
};

}  // namespace cluehunt::VARIANT
