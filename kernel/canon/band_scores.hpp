// Scores that say which rows and bands can come first in a canonical form.
//
// A row's score is the numbers of clues in its three boxes, read as a three-digit number in base 4.
// A band's score is the scores of its three rows, concatenated. Neither score changes when the
// columns of a stack are reordered or the digits are relabelled. So a few look-ups in a table of 4
// KiB rule out most morphs (equivalent forms of the puzzle) before any digit is read.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"
#include "canon/morph.hpp"

namespace cluehunt::VARIANT {

// `kRowScores[pattern][stacks]` is the score of a row whose clues are at the nine-bit mask
// `pattern`, with the stacks in the order `kOrders[stacks]`. Each box's count takes two bits.
// `kRowScores[pattern][6]` is the least score under any of the six orders.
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

// The scores of one puzzle's rows and bands. Bands 0 to 2 are the puzzle's own, and bands 3 to 5
// are those of its transpose. A `line` is a row of either, numbered from 0 to 17 as in `Lines`.
// `stacks` is an order of the stacks, as an index into `kOrders`.
class BandScores {
 public:
  explicit BandScores(const Lines& lines) {
    for (int line = 0; line < 18; ++line) rows_[line] = kRowScores[lines.patterns[line]];
  }

  u32 least_of_row(int line) const { return rows_[line][6]; }

  // Returns the score of row `line`, followed in the low six bits by the lesser of the scores of
  // the other two rows of its band.
  u32 of_two_rows(int line, int stacks) const {
    const int band = line / 3 * 3;
    const u32 a = rows_[band + (line + 1) % 3][stacks], b = rows_[band + (line + 2) % 3][stacks];
    return rows_[line][stacks] << 6 | std::min(a, b);
  }

  // Returns the score of `band` with its rows in the order `rows`.
  u32 score(int band, int stacks, const u8 (&rows)[3]) const {
    return rows_[3 * band + rows[0]][stacks] << 12 | rows_[3 * band + rows[1]][stacks] << 6 |
           rows_[3 * band + rows[2]][stacks];
  }

  // Returns the least score of `band` under any order of its rows.
  u32 least(int band, int stacks) const {
    const u32 a = rows_[3 * band][stacks], b = rows_[3 * band + 1][stacks];
    const u32 c = rows_[3 * band + 2][stacks];
    const u32 low = std::min(a, std::min(b, c)), high = std::max(a, std::max(b, c));
    return low << 12 | (a + b + c - low - high) << 6 | high;
  }

  // Returns the number that the `subcanon` form minimises when it chooses the top band. The high 32
  // bits hold the band's least score. For an empty band that is 0, and the low bits break the tie:
  // they hold the lesser of the least scores of the other two bands.
  u64 rank(int band, int stacks) const {
    if (const u32 own = least(band, stacks)) return u64{own} << 32;
    const int first = band / 3 * 3;
    return std::min(least(first + (band + 1) % 3, stacks), least(first + (band + 2) % 3, stacks));
  }

 private:
  std::array<u8, 8> rows_[18];
};

}  // namespace cluehunt::VARIANT
