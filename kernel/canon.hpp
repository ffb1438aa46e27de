// Canonical forms. A form decides which partial morphs may start; the frontier does the rest.
//
// `subcanon` starts from the smallest score of a top band: the clue counts of its nine segments,
// read row by row. Few of the 216 choices of band, row order and stack order reach it.
#pragma once

#include "frontier.hpp"

namespace cluehunt::VARIANT {

// Bands 0 to 2 are the puzzle's, 3 to 5 its transpose's.
class BandScores {
 public:
  explicit BandScores(const Lines& lines) {
    for (int line = 0; line < 18; ++line) {
      u32 counts[3] = {};
      for (int at = 0; at < 9; ++at) counts[at / 3] += lines.digits[line][at] != 0;
      for (int stacks = 0; stacks < 6; ++stacks) {
        const auto& order = kOrders[stacks];
        rows_[line][stacks] = counts[order[0]] << 4 | counts[order[1]] << 2 | counts[order[2]];
      }
    }
  }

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
  u8 rows_[18][6];  // By line and order of stacks.
};

// Holds working memory, so keep one for many puzzles. Their clues must not clash.
class Canonicaliser {
 public:
  Puzzle subcanon(const Puzzle& puzzle) {
    const Lines lines(puzzle);
    start_from_best_bands(BandScores(lines));
    frontier_.minimise(lines, 3);
    return lines.read(frontier_.morphs[0]);
  }

 private:
  void start_from_best_bands(const BandScores& scores) {
    u64 ranks[36], best = ~u64{0};
    for (int index = 0; index < 36; ++index) {
      ranks[index] = scores.rank(index / 6, index % 6);
      best = std::min(best, ranks[index]);
    }
    frontier_.morphs.clear();
    for (int index = 0; index < 36; ++index) {
      if (ranks[index] != best) continue;
      const int band = index / 6, stacks = index % 6;
      for (const auto& rows : kOrders) {
        if (scores.score(band, stacks, rows) != best >> 32) continue;
        Morph& morph = frontier_.morphs.emplace_back(band / 3, kOrders[stacks]);
        for (int at = 0; at < 3; ++at) morph.take_row(at, 3 * band + rows[at]);
      }
    }
  }

  Frontier frontier_;
};

}  // namespace cluehunt::VARIANT
