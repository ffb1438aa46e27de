// The test of which templates may join those already chosen for a grid.
//
// A template fits if it shares no cell with them, and if together they contradict no more clues
// than the budget allows. This is the innermost step of listing grids, so a sieve spreads the
// chosen bits over vectors once, and then tests `kLanes` templates at a time with no branch.
#pragma once

#include "base/bits.hpp"
#include "base/cells.hpp"
#include "base/types.hpp"
#include "grids/templates.hpp"
#include "simd/lanes.hpp"

namespace cluehunt::VARIANT {

// The general test, which counts the contradicted clues.
template <int Words>
class Sieve {
 public:
  Sieve(Template<Words> chosen, int budget) : budget_(splat(budget)) {
    for (int w = 0; w < Words; ++w) chosen_[w] = splat(chosen.words[w]);
    high_cells_ = splat(chosen.words[1] & kHighMask);
  }

  // Returns a mask of the lanes whose template fits. `x[w]` holds word w of each template.
  u32 fits(const Lanes (&x)[Words]) const {
    Lanes cost = Lanes(count_bits((x[1] | chosen_[1]) & ~kHighMask));
    if constexpr (Words > 2) cost += count_bits(x[2] | chosen_[2]);
    return zero_and_at_most((x[0] & chosen_[0]) | (x[1] & high_cells_), cost, budget_);
  }

 private:
  Lanes chosen_[Words], high_cells_, budget_;
};

// The same test for when the budget is spent, as it is at most nodes. There is nothing to count: a
// template fits if it touches no chosen cell, and no clue that is not yet contradicted.
template <int Words>
class SpentBudgetSieve {
 public:
  explicit SpentBudgetSieve(Template<Words> chosen) {
    const u64 clue_bits[3] = {0, ~kHighMask, ~u64{0}};
    for (int w = 0; w < Words; ++w) barred_[w] = splat(chosen.words[w] ^ clue_bits[w]);
  }

  u32 fits(const Lanes (&x)[Words]) const {
    Lanes conflicts = x[0] & barred_[0];
    for (int w = 1; w < Words; ++w) conflicts |= x[w] & barred_[w];
    return zero_lanes(conflicts);
  }

 private:
  Lanes barred_[Words];
};

}  // namespace cluehunt::VARIANT
