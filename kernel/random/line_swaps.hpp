// Proves many clues of a random puzzle needed, without running the solver.
//
// If two rows of a band hold the same set of digits in some columns, then swapping the two rows in
// those columns gives another grid. The same goes for two columns of a stack. If such a swap
// changes one clue and no other, the new grid is a witness that this clue is needed. Each cell lies
// in four smallest swaps, one with each other row of its band and each other column of its stack.
// Each swap is traced only until it meets another clue.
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

  // Says whether some swap changes `cell` without changing any clue of `others`. The puzzle
  // `others` must be blank at `cell`.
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

  // Traces the swap through the cell `first`, which lies in row or column number `line`, and says
  // whether it avoids all the `clues`. Each cell trades digits with `cell + offset` in the other
  // line. The digit that arrives is already somewhere in `line`, so that cell must swap next, and
  // so on until the cycle returns to `first`.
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
