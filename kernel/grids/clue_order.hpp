// Numbers a puzzle's clues, so that `GridLister` and `GridTable` can hold a set of clues as a bit
// mask.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

// A numbering of the clues, in which the first `weak` of the `size` clues are called weak.
// `GridLister` lists the grids that contradict up to a budget of clues, but it skips a grid that
// uses the whole budget unless that grid contradicts a weak clue. grids/weak_clues.hpp says why.
struct ClueOrder {
  std::array<u8, 81> cells{};  // The cell of each clue, by the clue's number.
  int size = 0, weak = 0;

  // Numbers the clues in the order of their cells, and makes them all weak, so that no grid is
  // skipped.
  static ClueOrder by_cell(const Puzzle& puzzle) {
    ClueOrder order;
    for (int cell = 0; cell < 81; ++cell) {
      if (puzzle[cell]) order.cells[order.size++] = cell;
    }
    order.weak = order.size;
    return order;
  }
};

}  // namespace cluehunt::VARIANT
