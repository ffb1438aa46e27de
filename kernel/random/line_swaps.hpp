// Shows without the solver that a clue is needed, for many of the clues of a random puzzle.
//
// Two rows of a band can swap their digits in some columns and give another grid, if both rows hold
// the same digits there. So can two columns of a stack. If such a swap changes one clue and no
// other, it is a witness of that clue. Four swaps go through each cell, and each is followed only
// until it meets another clue.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

class LineSwaps {
 public:
  explicit LineSwaps(const Puzzle& grid) : grid_(grid) {
    for (int cell = 0; cell < 81; ++cell) {
      in_row_[grid[cell]][cell / 9] = cell;
      in_column_[grid[cell]][cell % 9] = cell;
    }
  }

  // Says whether some swap changes `cell` and no clue of `others`, in which that cell is blank.
  bool has_one_through(int cell, const Puzzle& others) const {
    const int row = cell / 9, column = cell % 9;
    for (int step = 1; step < 3; ++step) {
      const int down = 9 * ((row + step) % 3 - row % 3), across = (column + step) % 3 - column % 3;
      if (lines_can_swap(cell, down, in_row_, row, others)) return true;
      if (lines_can_swap(cell, across, in_column_, column, others)) return true;
    }
    return false;
  }

 private:
  using CellsByDigit = u8[10][9];  // For each digit: its cell in each row, or in each column.

  // Each cell of the cycle swaps with the one at that `offset`, in the other line.
  bool lines_can_swap(int first, int offset, const CellsByDigit& in_line, int line,
                      const Puzzle& clues) const {
    int cell = first;
    do {
      if (clues[cell] | clues[cell + offset]) return false;
      cell = in_line[grid_[cell + offset]][line];
    } while (cell != first);
    return true;
  }

  Puzzle grid_;
  CellsByDigit in_row_, in_column_;
};

}  // namespace cluehunt::VARIANT
