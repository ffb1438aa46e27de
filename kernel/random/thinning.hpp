// Makes a random minimal puzzle, usually of 22 to 27 clues. It takes a random grid, and deletes
// each clue in a random order unless that would add a solution.
//
// Done plainly, that is 81 runs of the solver. But half of the clues are naked singles when their
// turn comes, which the digit masks of their row, column and box show. `LineSwaps` proves some of
// the other clues needed. The solver decides the rest, on a board that is updated with each
// deletion instead of being rebuilt.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "random/line_swaps.hpp"
#include "random/random.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/solver.hpp"

namespace cluehunt::VARIANT {

// A puzzle that starts as a grid, and loses clues.
class Thinning {
 public:
  Thinning(const Puzzle& grid, WorkCounter& work)
      : puzzle_(grid), board_(grid), swaps_(grid), work_(work) {
    std::ranges::fill(held_, kAllDigits);
  }

  // Says whether deleting the clue at `cell` would add a solution.
  bool needs(int cell) const {
    const auto [row, column, box] = units_of(cell);
    if ((held_[row] | held_[column] | held_[box]) == kAllDigits) return false;
    Puzzle others = puzzle_;
    others[cell] = 0;
    return swaps_.has_one_through(cell, others) || count_solutions(against(cell), 1, work_);
  }

  void erase(int cell) {
    const u32 digit = 1u << (std::exchange(puzzle_[cell], 0) - 1);
    for (int unit : units_of(cell)) held_[unit] ^= digit;
    board_ = Board(board_.places() | against(cell).places());
  }

  const Puzzle& puzzle() const { return puzzle_; }

 private:
  static std::array<int, 3> units_of(int cell) {
    return {cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3};
  }

  // Returns the board on which `cell` may hold any digit but that of its clue.
  Board against(int cell) const {
    Board board = board_;
    board.contradict(cell);
    return board;
  }

  Puzzle puzzle_;
  Board board_;  // The board of `puzzle_`. It is never propagated, so that clues can be taken out.
  LineSwaps swaps_;
  std::array<u32, 27> held_;  // The digits of the clues in each row, column and box.
  WorkCounter& work_;
};

inline Puzzle random_minimal(Random& random, WorkCounter& work) {
  Thinning thinning(random_grid(random, work), work);
  for (int cell : random.order<81>()) {
    if (!thinning.needs(cell)) thinning.erase(cell);
  }
  return thinning.puzzle();
}

}  // namespace cluehunt::VARIANT
