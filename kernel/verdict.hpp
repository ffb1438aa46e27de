// Verdicts. A clue is needed when the other clues have a solution with another digit in its cell:
// one solver run a clue, stopped at the first solution.
#pragma once

#include "solver.hpp"

namespace cluehunt::VARIANT {

// In the order of `Verdict` in solving.py.
enum Verdict : u8 { kMinimal, kRedundant, kIrreducible, kMultiple, kUnsolvable };

inline bool has_clash(const Puzzle& puzzle) {
  // Adding digit bits carries exactly when one repeats, and then the sum is not the union.
  u32 sum = 0, columns[9] = {}, boxes[9] = {}, unions = 0;
  for (int row = 0; row < 9; ++row) {
    u32 seen = 0;
    for (int column = 0; column < 9; ++column) {
      const u32 bit = 1u << puzzle[9 * row + column] >> 1;
      sum += bit;
      seen |= bit;
      columns[column] |= bit;
      boxes[row / 3 * 3 + column / 3] |= bit;
    }
    unions += seen;
  }
  for (int unit = 0; unit < 9; ++unit) unions += columns[unit] + boxes[unit];
  return unions != 3 * sum;
}

inline bool is_needed(Puzzle puzzle, int cell, Pulse& pulse, Puzzle* witness = nullptr) {
  const int digit = puzzle[cell] - 1;
  puzzle[cell] = 0;
  Board board(puzzle);
  board.forbid(cell, digit);
  return count_solutions(board, 1, pulse, witness);
}

inline bool all_needed(const Puzzle& puzzle, Pulse& pulse) {
  for (int cell = 0; cell < 81; ++cell) {
    if (puzzle[cell] && !is_needed(puzzle, cell, pulse)) return false;
  }
  return true;
}

inline Verdict judge(const Puzzle& puzzle, Pulse& pulse) {
  const u64 solutions = count_solutions(Board(puzzle), 2, pulse);
  if (solutions == 0) return kUnsolvable;
  if (all_needed(puzzle, pulse)) return solutions == 1 ? kMinimal : kIrreducible;
  return solutions == 1 ? kRedundant : kMultiple;
}

}  // namespace cluehunt::VARIANT
