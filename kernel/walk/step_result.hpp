// What a step of any walk hands back, and the limits that all kinds of step share.
#pragma once

#include "base/types.hpp"

namespace cluehunt::VARIANT {

// From a sparser puzzle than this, a step makes two additions at most. More would take minutes.
inline constexpr int kFewestDense = 31;
inline constexpr u64 kMostTwins = 10'000;  // A puzzle with more twins than this gives none.

// An irreducible puzzle, in any morph.
struct StepResult {
  Puzzle puzzle;
  u8 solutions;
  bool is_twin;
  double bonus;
};

}  // namespace cluehunt::VARIANT
