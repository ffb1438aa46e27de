// Makes a random minimal puzzle that an automorphism leaves unchanged, for a walk to start from.
//
// It deletes whole orbits from a random automorphic grid. A clue is spare exactly when its image
// is, but the puzzle may need one of the two. So about half of the attempts lose their uniqueness.
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "random/random.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/solver.hpp"
#include "solve/verdict.hpp"
#include "symmetric/automorphism.hpp"

namespace cluehunt::VARIANT {

inline Puzzle random_automorphic(const Automorphism& morph, Random& random, WorkCounter& work) {
  while (true) {
    Puzzle puzzle{};
    const Places preferred = random.candidates();
    const auto keep = [&](const Board& solved) { return puzzle = solved.grid(), false; };
    morph.each_solution(Puzzle{}, work, keep, &preferred);
    for (int cell : random.order<81>()) {
      if (!puzzle[cell] || is_needed(puzzle, cell, work)) continue;
      morph.each_member(Places::index(cell, puzzle[cell] - 1),
                        [&](int clue) { puzzle[Places::cell_of(clue)] = 0; });
    }
    if (count_solutions(Board(puzzle), 2, work) == 1) return puzzle;
  }
}

}  // namespace cluehunt::VARIANT
