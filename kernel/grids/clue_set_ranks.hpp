// Numbers the small sets of a puzzle's clues from 0 with no gaps, so that they can index an array.
//
// A set's number is called its rank. Sets are ordered by size, and then by their largest member,
// their next largest, and so on (the combinatorial number system). A set's position among those of
// its size is then a sum with one binomial coefficient for each member: {1, 4, 6} comes after
// C(1,1) + C(4,2) + C(6,3) = 27 other sets of three. So a rank costs one look-up for each member.
#pragma once

#include "base/bits.hpp"
#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

// The ranks of the sets of at most `budget` clues.
class ClueSetRanks {
 public:
  // Returns the number of sets of at most `budget` out of `clues` clues. The result is a double
  // because it can overflow any integer type.
  static double count(int clues, int budget) {
    double sets = 0, of_size = 1;
    for (int size = 0; size <= budget; ++size) {
      sets += of_size;
      of_size = of_size * (clues - size) / (size + 1);
    }
    return sets;
  }

  // Prepares to rank the sets of at most `budget` out of `clues` clues. `count(clues, budget)` must
  // fit in 32 bits.
  void reset(int clues, int budget) {
    budget_ = budget;
    binomials_.assign(budget + 1, {});
    offsets_.assign(budget + 2, 0);
    binomials_[0].fill(1);
    for (int size = 0; size <= budget; ++size) {
      for (int n = 1; size && n <= clues; ++n) {
        binomials_[size][n] = binomials_[size][n - 1] + binomials_[size - 1][n - 1];
      }
      offsets_[size + 1] = offsets_[size] + binomials_[size][clues];
    }
  }

  u32 size() const { return offsets_.back(); }
  u32 first_of_size(int size) const { return offsets_[size]; }

  // Returns what `clue` adds to the rank of a set in which it is the `place`-th smallest member,
  // counting from 1. That is the binomial coefficient C(clue, place).
  u32 weight(int place, int clue) const { return binomials_[place][clue]; }

  // Returns the rank of the set whose members are the set bits of `clues`.
  u32 of(u64 clues) const {
    u32 rank = offsets_[count_bits(clues)];
    // Once the members run out, the loop uses clue 63, whose weight is 0. So it runs `budget_`
    // times for every set, and its exit is predicted correctly.
    for (int place = 1; place <= budget_; ++place, clues &= clues - 1) {
      rank += weight(place, lowest_bit(clues | u64{1} << 63));
    }
    return rank;
  }

 private:
  int budget_ = 0;
  std::vector<std::array<u32, 64>> binomials_;
  std::vector<u32> offsets_;
};

}  // namespace cluehunt::VARIANT
