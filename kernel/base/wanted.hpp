// Says which irreducible puzzles a search should keep. A puzzle is irreducible if it has a
// solution, and deleting any one clue gives it more solutions.
//
// Every caller fills in the same small table of limits. A search for minimal puzzles allows 1
// solution at each number of clues, and 0 below the fewest clues that it wants. The walk (walk/)
// allows more solutions to puzzles with more clues.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt {

// For each number of clues, the most solutions that a result may have. An entry of 0 means that no
// puzzle with that many clues is wanted.
struct Wanted {
  static constexpr u64 kAnyNumber = std::numeric_limits<u64>::max();

  std::array<u64, 82> most_solutions;

  bool has(int clues, u64 solutions) const { return solutions <= most_solutions[clues]; }
  // Says whether any puzzle with several solutions is wanted.
  bool has_multis() const { return std::ranges::max(most_solutions) > 1; }

  // Returns the fewest clues that must be added to a puzzle with `clues` clues to reach a wanted
  // size. Returns a number above 81 if there is no such size.
  int fewest_to_add(int clues) const {
    int size = clues;
    while (size <= 81 && !most_solutions[size]) ++size;
    return size <= 81 ? size - clues : size;
  }
};

}  // namespace cluehunt
