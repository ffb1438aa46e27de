// A grid that is being built one template at a time. A template places one digit in nine cells.
//
// It holds both the union of its templates, which a `Sieve` needs, and the bit planes of a `Grid`,
// so nothing has to be looked up again when the grid is complete. Adding a template takes a few
// vector operations and no branch, and the whole structure fills one cache line.
#pragma once

#include "base/cells.hpp"
#include "base/grid.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/templates.hpp"

namespace cluehunt::VARIANT {

// The four bit planes of a `Grid`, as two vectors.
struct Planes {
  using Lows = u64 __attribute__((vector_size(32), aligned(16)));
  using Highs = u32 __attribute__((vector_size(16)));
  Lows low;
  Highs high;

  // Returns the planes of a grid that has `digit`, counted from 0, in every cell.
  static Planes of_digit(int digit) {
    Planes planes{};
    for (int p = 0; p < 4; ++p) {
      planes.low[p] = digit >> p & 1 ? ~u64{0} : 0;
      planes.high[p] = digit >> p & 1 ? kHighMask : 0;
    }
    return planes;
  }
};

struct alignas(64) PartialGrid {
  Planes planes;
  Template chosen;

  // Returns this grid with the template `bits` added. `digit` is `Planes::of_digit` of the
  // template's digit.
  PartialGrid with(Template bits, const Planes& digit) const {
    return {{planes.low | (digit.low & bits.low), planes.high | (digit.high & u32(bits.high))},
            chosen | bits};
  }

  // Returns the full grid in which one digit fills all the empty cells. `digit` is
  // `Planes::of_digit` of that digit.
  Grid filled_with(const Planes& digit) const {
    const Planes all = with({~chosen.low, ~chosen.high}, digit).planes;
    Grid grid;
    std::memcpy(grid.low, &all.low, sizeof grid.low);
    std::memcpy(grid.high, &all.high, sizeof grid.high);
    return grid;
  }
};

}  // namespace cluehunt::VARIANT
