// Judges a puzzle: whether it has one solution, and whether each of its clues is needed.
//
// A clue is needed if it has a witness: a grid that fits all the other clues, but has a different
// digit in that clue's cell. A clue with no witness is called spare. The test costs one run of the
// solver for each clue, and each run stops at its first solution.
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/board.hpp"
#include "solve/solver.hpp"

namespace cluehunt::VARIANT {

// The result of `judge`. With one solution, a puzzle is minimal if every clue is needed, and
// otherwise redundant. With several, it is irreducible if every clue is needed, and otherwise
// multiple. The values must match `Verdict` in core/solving.py.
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

// Returns the board whose solutions are the witnesses of the clue at `cell`: the grids that fit
// every other clue, but have a different digit in `cell`.
inline Board witness_board(Puzzle puzzle, int cell) {
  const int digit = std::exchange(puzzle[cell], 0) - 1;
  Board board(puzzle);
  board.forbid(cell, digit);
  return board;
}

// Says whether the clue at `cell` is needed, which means that deleting it adds a solution. If so,
// and `witness` is not null, one such added solution is stored in `*witness`.
inline bool is_needed(const Puzzle& puzzle, int cell, WorkCounter& work,
                      Puzzle* witness = nullptr) {
  return count_solutions(witness_board(puzzle, cell), 1, work, witness);
}

// Checks whether a puzzle has a spare clue, one whose deletion adds no solution. Similar puzzles
// tend to have their spare clues in the same cells, so the cells are kept in a move-to-front list,
// and those that were most recently spare are tried first. Reuse one finder for a series of similar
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

// Returns one grid for each of the 81 cells: a witness that the cell's clue is needed. The grid is
// all blanks if the cell is empty or its clue is spare.
inline std::vector<Puzzle> find_witnesses(const Puzzle& puzzle, WorkCounter& work) {
  std::vector<Puzzle> grids(81);
  for (int cell = 0; cell < 81; ++cell) {
    if (puzzle[cell]) is_needed(puzzle, cell, work, &grids[cell]);
  }
  return grids;
}

// Returns the verdict on `puzzle`. A puzzle whose clues clash is unsolvable.
inline Verdict judge(const Puzzle& puzzle, WorkCounter& work) {
  const u64 solutions = count_solutions(Board(puzzle), 2, work);
  if (solutions == 0) return kUnsolvable;
  if (SpareClueFinder().all_needed(puzzle, work)) return solutions == 1 ? kMinimal : kIrreducible;
  return solutions == 1 ? kRedundant : kMultiple;
}

}  // namespace cluehunt::VARIANT
