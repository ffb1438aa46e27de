// A full grid in the form that is quickest to compare.
//
// Its digits are stored as four bit planes: plane p is the set of cells whose digit has bit p set.
// So four XORs of planes give the cells where two grids differ. A grid takes 48 bytes, and reading
// a single cell is slower than in a `Puzzle`.
#pragma once

#include "base/cells.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

// The four bit planes. `low[p]` holds cells 0 to 63 of plane p, and `high[p]` holds cells 64 to 80.
// Digits run from 0 to 8 here, so plane 3 holds exactly the cells of digit 8.
struct Grid {
  u64 low[4];
  u32 high[4];

  // Builds a grid in which digit d occupies the cells `digits[d]`.
  static Grid of(const Cells (&digits)[9]) {
    const Cells planes[4] = {digits[1] | digits[3] | digits[5] | digits[7],
                             digits[2] | digits[3] | digits[6] | digits[7],
                             digits[4] | digits[5] | digits[6] | digits[7], digits[8]};
    Grid grid;
    for (int p = 0; p < 4; ++p) {
      grid.low[p] = planes[p].low;
      grid.high[p] = planes[p].high;
    }
    return grid;
  }

  static Grid of(const Puzzle& grid) {
    Cells digits[9] = {};
    for (int cell = 0; cell < 81; ++cell) digits[grid[cell] - 1] |= Cells::of(cell);
    return of(digits);
  }

  Cells plane(int p) const { return {low[p], high[p]}; }

  Cells cells_of(int digit) const {
    if (digit == 8) return plane(3);
    Cells cells = digit ? Cells::all() : Cells::all() - plane(3);
    for (int p = 0; p < 3; ++p) cells = digit >> p & 1 ? cells & plane(p) : cells - plane(p);
    return cells;
  }

  int digit_at(int cell) const {
    int digit = 0;
    for (int p = 0; p < 4; ++p) digit |= bool(plane(p) & Cells::of(cell)) << p;
    return digit;
  }

  Puzzle puzzle() const {
    Puzzle cells;
    for (int cell = 0; cell < 81; ++cell) cells[cell] = digit_at(cell) + 1;
    return cells;
  }

  // Returns the cells where this grid and `other` have different digits.
  Cells difference(const Grid& other) const {
    Cells cells = Cells::none();
    for (int p = 0; p < 4; ++p) cells |= Cells{low[p] ^ other.low[p], high[p] ^ other.high[p]};
    return cells;
  }
};

}  // namespace cluehunt::VARIANT
