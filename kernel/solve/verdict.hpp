// Judges a puzzle: whether it has one solution, and whether each of its clues is needed.
//
// A clue is needed when it has a witness: a grid that fits all the other clues, and has another
// digit in its cell. Otherwise it is spare. That costs one run of the solver for each clue, which
// stops at the first solution.
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/board.hpp"
#include "solve/solver.hpp"

namespace cluehunt::VARIANT {

// What `judge` says of a puzzle, in the order of `Verdict` in core/solving.py.
enum Verdict : u8 { kMinimal, kRedundant, kIrreducible, kMultiple, kUnsolvable };

// Says whether a digit is repeated in some row, column or box.
inline bool has_clash(const Puzzle& puzzle) {
  // Each digit is one bit. The sum of a unit's bits equals their union if none repeats, and is
  // greater if one does. Every cell is in three units, so one comparison checks all 27.
  u32 sum = 0, columns[9] = {}, boxes[9] = {}, unions = 0;
#pragma GCC unroll 9
  for (int row = 0; row < 9; ++row) {
    u32 seen = 0;
#pragma GCC unroll 9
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

// The board whose solutions are the witnesses of the clue at `cell`.
inline Board witness_board(Puzzle puzzle, int cell) {
  const int digit = std::exchange(puzzle[cell], 0) - 1;
  Board board(puzzle);
  board.forbid(cell, digit);
  return board;
}

// Says whether the clue at `cell` is needed. If so, `witness` gets a grid that proves it.
inline bool is_needed(const Puzzle& puzzle, int cell, WorkCounter& work,
                      Puzzle* witness = nullptr) {
  return count_solutions(witness_board(puzzle, cell), 1, work, witness);
}

// Checks whether a puzzle has any spare clue. Similar puzzles tend to have theirs in the same
// cells, so it tries first the cells where it last found one. Keep one finder for a run of such
// puzzles.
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
  u8 suspects_[81];  // The cells, in the order in which to try them.
};

// Returns 81 grids: for each cell a witness of its clue, or blanks if it has no needed clue.
inline std::vector<Puzzle> find_witnesses(const Puzzle& puzzle, WorkCounter& work) {
  std::vector<Puzzle> grids(81);
  for (int cell = 0; cell < 81; ++cell) {
    if (puzzle[cell]) is_needed(puzzle, cell, work, &grids[cell]);
  }
  return grids;
}

// Gives the verdict on a puzzle. One whose clues clash is unsolvable.
inline Verdict judge(const Puzzle& puzzle, WorkCounter& work) {
  const u64 solutions = count_solutions(Board(puzzle), 2, work);
  if (solutions == 0) return kUnsolvable;
  if (SpareClueFinder().all_needed(puzzle, work)) return solutions == 1 ? kMinimal : kIrreducible;
  return solutions == 1 ? kRedundant : kMultiple;
}

}  // namespace cluehunt::VARIANT
