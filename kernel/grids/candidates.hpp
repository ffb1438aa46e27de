// `Candidates`: a set of candidates, laid out for the table of grids.
//
// A candidate is one digit in one cell. `GridTable` keeps a set of candidates for each small set of
// clues, and the search mostly takes their unions and intersections. So the 729 bits are packed
// into 96 bytes, which three 256-bit operations cover. The solver's `Places` holds the same
// information in 144 bytes or more, in an order that suits the solver's rules.
#pragma once

#include "base/cells.hpp"
#include "base/grid.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

// Words 0 to 8 hold cells 0 to 63 of each digit. Words 9 to 11 hold the other 17 cells, three
// digits to a word. Digits count from 0 here.
struct alignas(32) Candidates {
  u64 words[12];

  void add(int digit, Cells cells) {
    words[digit] |= cells.low;
    words[9 + digit / 3] |= cells.high << kHighCells * (digit % 3);
  }

  // Adds the grid's 81 candidates.
  void add(const Grid& grid) {
#pragma GCC unroll 9
    for (int digit = 0; digit < 9; ++digit) add(digit, grid.cells_of(digit));
  }

  Cells cells_of(int digit) const {
    return {words[digit], words[9 + digit / 3] >> kHighCells * (digit % 3) & kHighMask};
  }

  void operator|=(const Candidates& other) {
    for (int at = 0; at < 3; ++at) quads()[at] |= other.quads()[at];
  }

  void operator&=(const Candidates& other) {
    for (int at = 0; at < 3; ++at) quads()[at] &= other.quads()[at];
  }

 private:
  using Quad = u64 __attribute__((vector_size(32), may_alias));
  Quad* quads() { return reinterpret_cast<Quad*>(words); }
  const Quad* quads() const { return reinterpret_cast<const Quad*>(words); }
};

}  // namespace cluehunt::VARIANT
