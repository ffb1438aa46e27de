// The scores of bands.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"
#include "canon/morph.hpp"

namespace cluehunt::VARIANT {

// By a row's pattern and the order of the stacks: the clue counts of its segments, two bits each.
// The seventh entry is the least.
inline constexpr auto kRowScores = [] {
  std::array<std::array<u8, 8>, 512> scores{};
  for (u32 pattern = 0; pattern < 512; ++pattern) {
    for (int stacks = 0; stacks < 6; ++stacks) {
      u8& score = scores[pattern][stacks];
      for (u8 stack : kOrders[stacks]) score = score << 2 | std::popcount(pattern >> 3 * stack & 7);
      scores[pattern][6] = stacks ? std::min(scores[pattern][6], score) : score;
    }
  }
  return scores;
}();

// Bands 0 to 2 are the puzzle's, 3 to 5 its transpose's.
class BandScores {
 public:
  explicit BandScores(const Lines& lines) {
    for (int line = 0; line < 18; ++line) rows_[line] = kRowScores[lines.patterns[line]];
  }

  u32 of_row(int line, int stacks) const { return rows_[line][stacks]; }
  u32 least_of_row(int line) const { return rows_[line][6]; }

  u32 score(int band, int stacks, const u8 (&rows)[3]) const {
    return rows_[3 * band + rows[0]][stacks] << 12 | rows_[3 * band + rows[1]][stacks] << 6 |
           rows_[3 * band + rows[2]][stacks];
  }

  // Under any order of the band's rows.
  u32 least(int band, int stacks) const {
    const u32 a = rows_[3 * band][stacks], b = rows_[3 * band + 1][stacks];
    const u32 c = rows_[3 * band + 2][stacks];
    const u32 low = std::min(a, std::min(b, c)), high = std::max(a, std::max(b, c));
    return low << 12 | (a + b + c - low - high) << 6 | high;
  }

  // What `subcanon` minimises first. Empty bands are told apart by the better of the other two.
  u64 rank(int band, int stacks) const {
    if (const u32 own = least(band, stacks)) return u64{own} << 32;
    const int first = band / 3 * 3;
    return std::min(least(first + (band + 1) % 3, stacks), least(first + (band + 2) % 3, stacks));
  }

 private:
  std::array<u8, 8> rows_[18];
};

}  // namespace cluehunt::VARIANT
