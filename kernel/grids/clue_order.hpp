// The numbers by which the lister and the table name a puzzle's clues.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

// The clues in some order, of which the first few are called weak. A grid that uses up the whole
// budget is listed only if it contradicts a weak clue.
struct ClueOrder {
  std::array<u8, 81> cells{};  // The cell of each clue.
  int size = 0, weak = 0;

  // In the order of their cells, and all weak, so that no grid is left out.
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
