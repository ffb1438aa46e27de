// Which irreducible puzzles a search is to keep.
//
// One small table serves every caller. A search for minimal puzzles has 1 for each size, or 0 below
// its least size. The walk allows a puzzle the more solutions, the more clues it has.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt {

// For each number of clues: the most solutions that a result may have, or 0 if none is wanted.
struct Wanted {
  static constexpr u64 kAnyNumber = std::numeric_limits<u64>::max();

  std::array<u64, 82> most_solutions;

  bool has(int clues, u64 solutions) const { return solutions <= most_solutions[clues]; }
  bool has_multis() const { return std::ranges::max(most_solutions) > 1; }

  // The fewest clues that take a puzzle of this size to a wanted size. It is over 81 if none do.
  int fewest_to_add(int clues) const {
    int size = clues;
    while (size <= 81 && !most_solutions[size]) ++size;
    return size <= 81 ? size - clues : size;
  }
};

}  // namespace cluehunt
