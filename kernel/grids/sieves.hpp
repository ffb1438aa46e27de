// The test of which templates may join those already chosen for a grid.
//
// A template fits if it shares no cell with them, and if together they keep to the budget. This is
// the innermost step of listing grids, so a sieve spreads the chosen bits over vectors once, and
// then tests `kLanes` templates at a time with no branch.
#pragma once

#include "base/bits.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/templates.hpp"
#include "simd/lanes.hpp"

namespace cluehunt::VARIANT {

// How much of the budget may be left. The less, the cheaper the test, and mostly none is.
enum Slack : int { kNoSlack, kOneClue, kAnySlack };

// A grid may contradict up to `most` clues, but that many only if one of them is weak.
struct Budget {
  int most;
  u64 weak;  // Their bits in a template's high word. They are its lowest clue bits.

  bool allows(Template chosen) const {
    return chosen.cost() < most + ((chosen.high & weak) != 0 || most == 0);
  }
  Slack slack(Template chosen) const {
    return Slack(std::min<int>(most - chosen.cost(), kAnySlack));
  }
};

// The sieve for choices that leave at most `Most` of the budget.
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

  // Returns a mask of the templates that fit, among `Count` of them.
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
    // `met` has the high cells that are taken, and the clues that would be newly contradicted.
    Lanes met = high & high_;
    // The subtraction clears the lowest of those clues, which is weak if any is. That one is let
    // through on the budget's last unit.
    if constexpr (Most != kNoSlack) met &= (met - (kHighMask + 1)) | unforgiven_;
    if constexpr (Most != kAnySlack) return zero_lanes((low & low_) | met);
    return zero_and_at_most((low & low_) | (met & kHighMask), Lanes(count_bits(met)), left_);
  }

  Lanes low_;         // The low cells that are taken.
  Lanes high_;        // The high cells that are taken, and the clues that are not contradicted.
  Lanes unforgiven_;  // The clues that the last unit cannot pay for.
  Lanes left_;        // The rest of the budget.
};

}  // namespace cluehunt::VARIANT
