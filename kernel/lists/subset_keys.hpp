// A number for each subset of a puzzle's clues, the same for all its morphs.
//
// Each clue is coloured by how many clues its row, column, segments and box hold. The key mixes
// each digit's sum of colours. That is much quicker than a canonical form, and different
// subsets seldom agree; when they do, the exact distance tells them apart.
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

class SubsetKeys {
 public:
  explicit SubsetKeys(const Puzzle& puzzle) {
    for (u8 cell = 0; cell < 81; ++cell) {
      if (!puzzle[cell]) continue;
      const int row = cell / 9, column = cell % 9;
      clues_[size_] = {{u8(row), u8(9 + cell / 3), u8(36 + column), u8(45 + 3 * column + row / 3),
                        u8(72 + row / 3 * 3 + column / 3)},
                       puzzle[cell]};
      count(clues_[size_++], 1);
    }
  }

  // Shows `take` the key of each subset that lacks `minus` of the first `among` clues.
  template <class Take>
  void each(int minus, Take&& take, int among = 81) {
    if (minus == 0) return take(key());
    for (int at = std::min(among, size_) - 1; at >= 0; --at) {
      count(clues_[at], -1);
      std::swap(clues_[at], clues_[--size_]);
      each(minus - 1, take, at);
      std::swap(clues_[at], clues_[size_++]);
      count(clues_[at], 1);
    }
  }

 private:
  struct Clue {
    u8 regions[5];  // Its row and the row's segment, its column and the column's segment, its box.
    u8 digit;
  };

  static u64 mix(u64 word) {
    word = (word ^ word >> 31) * 0x9e3779b97f4a7c15;
    return (word ^ word >> 29) * 0xbf58476d1ce4e5b9;
  }

  void count(const Clue& clue, int change) {
    for (u8 region : clue.regions) counts_[region] += change;
  }

  u64 key() const {
    u64 sums[10] = {}, key = 0;
    for (int at = 0; at < size_; ++at) {
      const auto& regions = clues_[at].regions;
      const u32 across = 4 * counts_[regions[0]] + counts_[regions[1]];
      const u32 down = 4 * counts_[regions[2]] + counts_[regions[3]];
      // Sum and product name the two without saying which is the row.
      sums[clues_[at].digit] +=
          mix(across * down << 12 | (across + down) << 4 | counts_[regions[4]]);
    }
    for (u64 sum : sums) key += mix(sum);
    return mix(key);
  }

  Clue clues_[81];
  int size_ = 0;
  u8 counts_[81] = {};
};

// The keys that fall to one of several passes, with the puzzle's index in place of their low bits.
inline std::vector<u64> subset_keys(Puzzles puzzles, int minus, int index_bits, u64 pass,
                                    u64 passes, WorkCounter& work) {
  std::vector<u64> keys;
  for (u64 index = 0; index < puzzles.size(); ++index) {
    SubsetKeys(puzzles[index]).each(minus, [&](u64 key) {
      work.add();
      if ((key >> 32) * passes >> 32 == pass)
        keys.push_back(key >> index_bits << index_bits | index);
    });
  }
  return keys;
}

}  // namespace cluehunt::VARIANT
