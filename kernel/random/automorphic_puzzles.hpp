// Makes a random irreducible puzzle that a given automorphism leaves unchanged. Symmetric walks
// start from such puzzles.
//
// It takes a random automorphic grid, and deletes each spare clue together with its image. A clue
// is spare exactly when its image is, but deleting both may add solutions where deleting either
// alone would not. So the result may have several solutions, and under the sticks symmetry it
// nearly always does.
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

// Returns a random full grid that `morph` leaves unchanged. An early guess can rule out every such
// grid in a way that would take hours to prove. So at a dead end the search starts afresh instead
// of backtracking.
inline Puzzle random_automorphic_grid(const Automorphism& morph, Random& random,
                                      WorkCounter& work) {
  while (true) {
    const Places preferred = random.candidates();
    for (Board board = morph.board_of({}); board.propagate(); work.add()) {
      if (board.solved()) return board.grid();
      const int cell = board.branching_cell();
      const int guess = Places::index(cell, board.first_candidate(cell, &preferred));
      Board trial = board;
      morph.place(trial, guess);
      trial.propagate() ? void(board = trial) : morph.forbid(board, guess);
    }
  }
}

// Returns a random irreducible puzzle that `morph` leaves unchanged. It has under 256 solutions,
// because a walk's `Node` stores their number in one byte.
inline Puzzle random_automorphic(const Automorphism& morph, Random& random, WorkCounter& work) {
  while (true) {
    Puzzle puzzle = random_automorphic_grid(morph, random, work);
    for (int cell : random.order<81>()) {
      if (!puzzle[cell] || is_needed(puzzle, cell, work)) continue;
      morph.each_member(Places::index(cell, puzzle[cell] - 1),
                        [&](int clue) { puzzle[Places::cell_of(clue)] = 0; });
    }
    if (count_solutions(Board(puzzle), 256, work) < 256) return puzzle;
  }
}

}  // namespace cluehunt::VARIANT
