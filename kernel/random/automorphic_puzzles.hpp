// Makes a random irreducible puzzle that an automorphism leaves unchanged, as the start of a walk.
//
// It deletes whole orbits from a random automorphic grid. A clue is spare exactly when its image
// is, but the puzzle may need one of the two. So the result may have several solutions. With sticks
// it nearly always has.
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

// An early guess can leave no automorphic grid, in a way that would take hours to refute. So at a
// dead end this starts again, and does not go back.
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

// The puzzle has under 256 solutions, which is all that a walk's node can hold.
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
