// Sets of candidates.
#pragma once

#include "base/cells.hpp"
#include "base/grid.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

// 729 bits: the low cells of each digit in words 0 to 8, the high cells three digits to a word.
struct alignas(32) Candidates {
  u64 words[12];

  void add(int digit, Cells cells) {
    words[digit] |= cells.low;
    words[9 + digit / 3] |= cells.high << kHighCells * (digit % 3);
  }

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
