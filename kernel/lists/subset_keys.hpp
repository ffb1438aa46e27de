// Hashes each subset of a puzzle's clues, in such a way that all morphs of a subset hash alike.
//
// Two puzzles can be close only if, up to a morph, they have a large subset of clues in common. So
// equal hashes show which pairs in a list are worth measuring. Each clue is described by the
// numbers of clues in its row, its column, its box, and the two segments where that row and column
// cross that box. No morph changes this description. The descriptions are summed for each digit,
// and the sums are mixed in a way that ignores their order.
//
// That takes one pass over the clues, and is much quicker than a canonical form. Different subsets
// seldom collide, and when they do, the exact distance tells them apart. These "keys" are hashes,
// and have nothing to do with `Key`, the packed puzzle.
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

// Visits the subsets of one puzzle's clues. It updates the number of clues in each region as clues
// are removed and put back.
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

  // Calls `take(hash)` for each subset that results from removing `minus` clues. Only the first
  // `among` clues may be removed, which keeps the recursion from visiting a subset twice.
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
  // A clue, with the indices in `counts_` of the five regions that it lies in.
  struct Clue {
    u8 regions[5];  // Its row and the row's segment, its column and the column's segment, its box.
    u8 digit;
  };

  // Scrambles a word, so that sums of different words seldom agree.
  static u64 mix(u64 word) {
    word = (word ^ word >> 31) * 0x9e3779b97f4a7c15;
    return (word ^ word >> 29) * 0xbf58476d1ce4e5b9;
  }

  void count(const Clue& clue, int change) {
    for (u8 region : clue.regions) counts_[region] += change;
  }

  // Returns the hash of the current subset, which is the first `size_` entries of `clues_`.
  u64 key() const {
    u64 sums[10] = {}, key = 0;
    for (int at = 0; at < size_; ++at) {
      const auto& regions = clues_[at].regions;
      const u32 across = 4 * counts_[regions[0]] + counts_[regions[1]];
      const u32 down = 4 * counts_[regions[2]] + counts_[regions[3]];
      // The sum and the product fix the two numbers without saying which is the row's, so
      // transposing the puzzle changes nothing.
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

// Returns the hash of every subset that results from removing `minus` clues from one of the
// `puzzles`. The low `index_bits` bits of each hash are replaced by the puzzle's index. To bound
// the memory, the hashes are split by their high bits into `passes` parts, and only part number
// `pass` is returned.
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
