// Scores that say which rows and bands can come first in a canonical form.
//
// A row's score is the clue counts of its three segments, read as one number, and a band's is the
// scores of its three rows. Reordering the columns of a stack or relabelling changes neither, so a
// few look-ups in a table of 4 KiB rule out most morphs before any digit is read.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"
#include "canon/morph.hpp"

namespace cluehunt::VARIANT {

// A row's score, by its pattern of clues and the order of the stacks. Each segment's count takes
// two bits. Entry 6 is the least score under any of the six orders.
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

// The scores of one puzzle. Bands 0 to 2 are its own, and 3 to 5 those of its transpose. `stacks`
// is always an index into `kOrders`.
class BandScores {
 public:
  explicit BandScores(const Lines& lines) {
    for (int line = 0; line < 18; ++line) rows_[line] = kRowScores[lines.patterns[line]];
  }

  u32 least_of_row(int line) const { return rows_[line][6]; }

  // A row's score, followed by the lesser score of the other two rows of its band.
  u32 of_two_rows(int line, int stacks) const {
    const int band = line / 3 * 3;
    const u32 a = rows_[band + (line + 1) % 3][stacks], b = rows_[band + (line + 2) % 3][stacks];
    return rows_[line][stacks] << 6 | std::min(a, b);
  }

  // A band's score with its rows in the given order.
  u32 score(int band, int stacks, const u8 (&rows)[3]) const {
    return rows_[3 * band + rows[0]][stacks] << 12 | rows_[3 * band + rows[1]][stacks] << 6 |
           rows_[3 * band + rows[2]][stacks];
  }

  // A band's least score under any order of its rows.
  u32 least(int band, int stacks) const {
    const u32 a = rows_[3 * band][stacks], b = rows_[3 * band + 1][stacks];
    const u32 c = rows_[3 * band + 2][stacks];
    const u32 low = std::min(a, std::min(b, c)), high = std::max(a, std::max(b, c));
    return low << 12 | (a + b + c - low - high) << 6 | high;
  }

  // The number that `subcanon` minimises first. It orders bands by their least score, and empty
  // bands by the lesser score of the other two bands.
  u64 rank(int band, int stacks) const {
    if (const u32 own = least(band, stacks)) return u64{own} << 32;
    const int first = band / 3 * 3;
    return std::min(least(first + (band + 1) % 3, stacks), least(first + (band + 2) % 3, stacks));
  }

 private:
  std::array<u8, 8> rows_[18];
};

}  // namespace cluehunt::VARIANT
