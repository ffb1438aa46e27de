// Tests which templates (placements of one digit) can join those already chosen for a grid.
//
// A template fits if it shares no cell with the chosen templates, and if together they contradict
// no more clues than the budget allows. This is the innermost step of listing grids, so a `Sieve`
// broadcasts the chosen templates' bits to vectors once, and then tests `kLanes` templates at a
// time with no branch.
#pragma once

#include "base/bits.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/templates.hpp"
#include "simd/lanes.hpp"

namespace cluehunt::VARIANT {

// How many more clues a partial grid may contradict: none, one, or any number. Less slack allows a
// cheaper test, and most partial grids have none.
enum Slack : int { kNoSlack, kOneClue, kAnySlack };

// The limit on the clues that a grid may contradict. Fewer than `most` are always allowed. Exactly
// `most` are allowed only if at least one of them is weak (grids/clue_order.hpp).
struct Budget {
  int most;
  u64 weak;  // The weak clues' bits in `Template::high`. They are the lowest clue bits.

  bool allows(Template chosen) const {
    return chosen.cost() < most + ((chosen.high & weak) != 0 || most == 0);
  }
  Slack slack(Template chosen) const {
    return Slack(std::min<int>(most - chosen.cost(), kAnySlack));
  }
};

// Tests templates against the union `chosen` of those already in the grid. `chosen` must leave no
// more slack than `Most`.
template <Slack Most>
class Sieve {
 public:
  Sieve(Template chosen, Budget budget)
      : low_(splat(chosen.low)), high_(splat(chosen.high ^ ~kHighMask)) {
    const int left = budget.most - chosen.cost();
    const u64 any = -u64{(chosen.high & budget.weak) != 0};
    unforgiven_ = splat(~((budget.weak | any) & -u64{left > 0}));
    left_ = splat(std::max(left - 1, 0));
  }

  // Tests `Count` templates, whose two words are in `lows` and `highs`. Returns a mask with bit i
  // set if template i fits.
  template <u32 Count>
  u64 fitting(const u64* lows, const u64* highs) const {
    if constexpr (Count == kLanes) {
      return fits(load(lows), load(highs));
    } else {
      constexpr u32 kHalf = Count / 2;
      return joined<kHalf>(fitting<kHalf>(lows, highs),
                           fitting<kHalf>(lows + kHalf, highs + kHalf));
    }
  }

 private:
  u32 fits(Lanes low, Lanes high) const {
    // `met` holds the template's cells from 64 to 80 that are already taken, and the clues that it
    // would newly contradict.
    Lanes met = high & high_;
    // A grid may use up its whole budget only if it contradicts one of the clues in `Budget::weak`.
    // So `left_` is one less than the unspent budget, and one clue of `met` goes uncounted, unless
    // it is in `unforgiven_`. The subtraction clears the lowest clue's bit. The weak clues have the
    // lowest bits, so it picks a weak clue whenever `met` holds one.
    if constexpr (Most != kNoSlack) met &= (met - (kHighMask + 1)) | unforgiven_;
    if constexpr (Most != kAnySlack) return zero_lanes((low & low_) | met);
    return zero_and_at_most((low & low_) | (met & kHighMask), Lanes(count_bits(met)), left_);
  }

  Lanes low_;         // The cells from 0 to 63 that are taken.
  Lanes high_;        // The other taken cells, and the clues that are not yet contradicted.
  Lanes unforgiven_;  // The clues that the last unit of the budget may not be spent on.
  Lanes left_;        // The unspent budget, not counting that last unit.
};

}  // namespace cluehunt::VARIANT
