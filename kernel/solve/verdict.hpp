// Verdicts. A clue is needed when the other clues have a solution with another digit in its cell:
// one solver run a clue, stopped at the first solution.
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/board.hpp"
#include "solve/solver.hpp"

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

// Its solutions are the witnesses that the clue at `cell` is needed.
inline Board witness_board(Puzzle puzzle, int cell) {
  const int digit = std::exchange(puzzle[cell], 0) - 1;
  Board board(puzzle);
  board.forbid(cell, digit);
  return board;
}

inline bool is_needed(const Puzzle& puzzle, int cell, WorkCounter& work,
                      Puzzle* witness = nullptr) {
  return count_solutions(witness_board(puzzle, cell), 1, work, witness);
}

// Keep one for a run of similar puzzles: the cell that was last to spare is tried first.
class SpareClueFinder {
 public:
  SpareClueFinder() {
    for (int cell = 0; cell < 81; ++cell) suspects_[cell] = cell;
  }

  bool all_needed(const Puzzle& puzzle, WorkCounter& work) {
    for (int at = 0; at < 81; ++at) {
      if (!puzzle[suspects_[at]] || is_needed(puzzle, suspects_[at], work)) continue;
      std::rotate(suspects_, suspects_ + at, suspects_ + at + 1);
      return false;
    }
    return true;
  }

 private:
  u8 suspects_[81];
};

// By cell: a grid that proves its clue needed, or blanks.
inline std::vector<Puzzle> find_witnesses(const Puzzle& puzzle, WorkCounter& work) {
  std::vector<Puzzle> grids(81);
  for (int cell = 0; cell < 81; ++cell) {
    if (puzzle[cell]) is_needed(puzzle, cell, work, &grids[cell]);
  }
  return grids;
}

inline Verdict judge(const Puzzle& puzzle, WorkCounter& work) {
  const u64 solutions = count_solutions(Board(puzzle), 2, work);
  if (solutions == 0) return kUnsolvable;
  if (SpareClueFinder().all_needed(puzzle, work)) return solutions == 1 ? kMinimal : kIrreducible;
  return solutions == 1 ? kRedundant : kMultiple;
}

}  // namespace cluehunt::VARIANT
