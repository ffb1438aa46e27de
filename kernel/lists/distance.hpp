// The distance from puzzle A to puzzle B: how many of A's clues the best morph of B fails to keep.
//
// We call the number of clues that a morph keeps its overlap, and find the greatest by branch and
// bound. Each step fixes more of the morph, and bounds the overlap more tightly:
//
//   1. The order of the bands and stacks, bounded by the clue counts of the three-cell segments.
//   2. The order of the columns, bounded by the patterns of clues.
//   3. The order of the rows, bounded by the digits that could agree within each band.
//   4. The labels, bounded by how often each digit of B meets its best partner in A.
//
// There are 3,359,232 cell maps, but when only a small distance is of interest, most pairs that are
// not close fail at the first step.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "canon/morph.hpp"
#include "simd/bytes.hpp"

namespace cluehunt::VARIANT {

inline constexpr u8 kNoColumn = 9;  // Every line of `Lines` has a blank there.

// For two patterns of a three-cell column: byte w counts the clues that they share when the second
// has its rows in the order `kOrders[w]`. Sums of these words count for all six orders at once.
inline constexpr auto kSharedInColumn = [] {
  std::array<std::array<u64, 8>, 8> shared{};
  for (int pair = 0; pair < 64; ++pair) {
    for (int way = 0; way < 6; ++way) {
      for (int row = 0; row < 3; ++row) {
        const u64 both = pair / 8 >> row & pair % 8 >> kOrders[way][row] & 1;
        shared[pair / 8][pair % 8] += both << 8 * way;
      }
    }
  }
  return shared;
}();

// Where a puzzle's clues lie, in the form that the bounds need. Bands 0 to 2 are its own, and 3 to
// 5 those of its transpose.
struct ClueLayout {
  Lines lines;
  int clues;
  // The clue counts of a band, by the order of its rows, the band, and the order of the stacks.
  // Each segment has three bits, of which as many are set as it has clues. So the bits that two
  // bands have in common count the most clues that they can share.
  u32 segments[6][6][6];
  // By row, and then by digit from 0: the column of that digit, or `kNoColumn`.
  Bytes columns_of_digits[9];
  int bands_by_clues[3] = {0, 1, 2};  // Its own bands, the one with the most clues first.

  explicit ClueLayout(const Puzzle& puzzle) : lines(puzzle), clues(count_clues(puzzle)) {
    fill_segments();
    int in_band[3] = {};
    std::ranges::fill(columns_of_digits, Bytes{} + kNoColumn);
    for (int cell = 0; cell < 81; ++cell) {
      if (!puzzle[cell]) continue;
      columns_of_digits[cell / 9][puzzle[cell] - 1] = cell % 9;
      ++in_band[cell / 27];
    }
    const auto rank = [&](int band) { return band - 3 * in_band[band]; };
    std::ranges::sort(bands_by_clues, {}, rank);
  }

 private:
  void fill_segments() {
    u32 rows[18][6];
    for (int line = 0; line < 18; ++line) {
      u32 bits[3];
      for (int at = 0; at < 3; ++at)
        bits[at] = (1 << count_bits(lines.patterns[line] >> 3 * at & 7)) - 1;
      for (int stacks = 0; stacks < 6; ++stacks) {
        const auto& order = kOrders[stacks];
        rows[line][stacks] = bits[order[0]] | bits[order[1]] << 3 | bits[order[2]] << 6;
      }
    }
    for (int way = 0; way < 6; ++way) {
      for (int band = 0; band < 6; ++band) {
        const auto row = [&](int at) { return rows[3 * band + kOrders[way][at]]; };
        for (int stacks = 0; stacks < 6; ++stacks) {
          segments[way][band][stacks] = row(0)[stacks] | row(1)[stacks] << 9 | row(2)[stacks] << 18;
        }
      }
    }
  }
};

// Finds the morph of B with the greatest overlap with A. The constructor runs the search, and
// leaves the answer in `clues` and `transform`.
class OverlapSearch {
 public:
  // Overlaps below `least` are not looked for.
  OverlapSearch(const ClueLayout& a, const ClueLayout& b, int least, WorkCounter& work)
      : a_(a), b_(b), need_(least), work_(work) {
    work.add();
    morph_.columns[kNoColumn] = kNoColumn;
    u32 most[6][36] = {};  // By band of A, then band of B and order of stacks.
    for (int band = 0; band < 6; ++band) {
      for (const auto& way : b.segments) {
        for (int at = 0; at < 36; ++at) {
          const u32 shared = count_bits(a.segments[0][band][0] & way[at / 6][at % 6]);
          most[band][at] = std::max(most[band][at], shared);
        }
      }
    }
    const auto bound = [&](int of_a, int of_b, int bands, int stacks) {
      int sum = 0;
      for (int at = 0; at < 3; ++at)
        sum += most[of_a + at][6 * (of_b + kOrders[bands][at]) + stacks];
      return sum;
    };
    for (int transposed = 0; transposed < 2; ++transposed) {
      for (int bands = 0; bands < 6; ++bands) {
        for (int stacks = 0; stacks < 6; ++stacks) {
          if (bound(0, 3 * transposed, bands, stacks) < need_) continue;
          if (bound(3, 3 - 3 * transposed, stacks, bands) >= need_)
            try_boxes(transposed, bands, stacks);
        }
      }
    }
  }

  int clues = -1;         // The greatest overlap, or -1 if none reaches `least`.
  Transform transform{};  // It takes B onto A.

 private:
  // How often each digit of A lies in the same cell as each digit of B.
  struct Meetings {
    Bytes of[9];  // of[a - 1][b], where b is 0 for a blank.
  };

  // The clues that two patterns share: for each band, a word as in `kSharedInColumn`.
  struct Shared {
    WordPair first_two{}, third{};

    Shared operator+(const Shared& other) const {
      return {first_two + other.first_two, third + other.third};
    }

    std::array<int, 3> most_by_band() const {
      const Bytes two = most_in_words(first_two);
      return {two[0], two[8], most_in_words(third)[0]};
    }

    // Puts the greatest byte of each word in the place of its lowest.
    static Bytes most_in_words(WordPair words) {
      for (int shift = 32; shift >= 8; shift /= 2) {
        const Bytes low = Bytes(words), high = Bytes(words >> shift);
        words = WordPair(low > high ? low : high);
      }
      return Bytes(words);
    }
  };

  // Each of three bands or stacks can take six orders, and `scores` bounds the overlap under each.
  // This calls `take(orders)` for each choice of three whose scores add up to `need_` or more.
  template <class Take>
  void each_promising(const int (&scores)[3][6], Take&& take) {
    const int second = std::ranges::max(scores[1]), third = std::ranges::max(scores[2]);
    for (int i = 0; i < 6; ++i) {
      if (scores[0][i] + second + third < need_) continue;
      for (int j = 0; j < 6; ++j) {
        if (scores[0][i] + scores[1][j] + third < need_) continue;
        for (int k = 0; k < 6; ++k) {
          if (scores[0][i] + scores[1][j] + scores[2][k] >= need_) take(std::array{i, j, k});
        }
      }
    }
  }

  // With the order of B's bands and stacks fixed, tries the orders of the columns in each stack.
  void try_boxes(int transposed, int bands, int stacks) {
    int scores[3][6];
    Shared shared[3][6];
    for (int at = 0; at < 3; ++at) {
      first_rows_[at] = 9 * transposed + 3 * kOrders[bands][at];
      const int stack = 3 - 3 * transposed + kOrders[stacks][at];
      for (int way = 0; way < 6; ++way) {
        scores[at][way] = count_bits(a_.segments[0][3 + at][0] & b_.segments[way][stack][bands]);
      }
      share_stack(3 + at, stack, bands, shared[at]);
    }
    each_promising(scores, [&](std::array<int, 3> ways) {
      const auto best =
          (shared[0][ways[0]] + shared[1][ways[1]] + shared[2][ways[2]]).most_by_band();
      if (best[0] + best[1] + best[2] < need_) return;
      for (int at = 0; at < 9; ++at) {
        morph_.columns[at] = 3 * kOrders[stacks][at / 3] + kOrders[ways[at / 3]][at % 3];
      }
      try_columns(best);
    });
  }

  // Counts the clues that a stack of A shares with one of B, under each order of its columns.
  void share_stack(int of_a, int of_b, int bands, Shared (&by_way)[6]) {
    work_.add();
    Shared by_columns[3][3];
    for (int at = 0; at < 9; ++at) {
      const u32 a = a_.lines.patterns[3 * of_a + at / 3], b = b_.lines.patterns[3 * of_b + at % 3];
      const auto in = [&](int band) {
        return kSharedInColumn[a >> 3 * band & 7][b >> 3 * kOrders[bands][band] & 7];
      };
      by_columns[at / 3][at % 3] = {WordPair{in(0), in(1)}, WordPair{in(2), 0}};
    }
    for (int way = 0; way < 6; ++way) {
      const auto& order = kOrders[way];
      by_way[way] = by_columns[0][order[0]] + by_columns[1][order[1]] + by_columns[2][order[2]];
    }
  }

  // With the columns fixed, tries the orders of the rows. `best` bounds the overlap in each band.
  void try_columns(std::array<int, 3> best) {
    work_.add();
    int scores[3][6];
    // The digits rule out the most in a band with many clues, so the others are seldom needed.
    for (int band : a_.bands_by_clues) {
      for (int row = 0; row < 3; ++row) {
        rows_[band][row] = pick(b_.lines.digits[first_rows_[band] + row], morph_.columns);
      }
      for (int way = 0; way < 6; ++way) scores[band][way] = overlap_in_band(band, way);
      best[band] = std::ranges::max(scores[band]);
      if (best[0] + best[1] + best[2] < need_) return;
    }
    counted_ = 0;
    each_promising(scores, [&](std::array<int, 3> ways) { try_rows(ways); });
  }

  // Bounds the overlap in one band of A, under one order of B's rows there. Each digit of A keeps
  // as many clues as it has under its commonest partner in B, which is from none to three.
  int overlap_in_band(int band, int way) const {
    const auto partners = [&](int row) {
      return pick(rows_[band][kOrders[way][row]], a_.columns_of_digits[3 * band + row]);
    };
    const Bytes x = partners(0), y = partners(1), z = partners(2);
    const Bytes x_y = Bytes(x == y) & x, x_z = Bytes(x == z) & x, y_z = Bytes(y == z) & y;
    const auto digits = [](Bytes some) { return count_bits(bits_of_bytes(Bytes(some != 0))); };
    return digits(x | y | z) + digits(x_y | x_z | y_z) + digits(x_y & x_z);
  }

  // The meetings within one band of A, under one order of B's rows there. They are counted once for
  // each order of the columns.
  const Meetings& meetings(int band, int way) {
    Meetings& counts = meetings_[band][way];
    if (counted_ >> (6 * band + way) & 1) return counts;
    counted_ |= 1u << (6 * band + way);
    u8 cells[10][16] = {};
    for (int row = 0; row < 3; ++row) {
      const Bytes of_a = a_.lines.digits[3 * band + row];
      const Bytes of_b = rows_[band][kOrders[way][row]];
      for (int at = 0; at < 9; ++at) ++cells[of_a[at]][of_b[at]];
    }
    std::memcpy(&counts, cells[1], sizeof counts);
    return counts;
  }

  // With every cell fixed, adds up the meetings, and tries the labels if they can reach `need_`.
  void try_rows(std::array<int, 3> ways) {
    const Meetings &top = meetings(0, ways[0]), &middle = meetings(1, ways[1]);
    const Meetings& bottom = meetings(2, ways[2]);
    Bytes most{};
    for (int digit = 0; digit < 9; ++digit) {
      const Bytes all = all_.of[digit] = top.of[digit] + middle.of[digit] + bottom.of[digit];
      most = all > most ? all : most;
    }
    int bound = 0;
    for (int digit = 1; digit <= 9; ++digit) bound += most_[digit] = most[digit];
    if (bound < need_) return;
    for (int at = 0; at < 9; ++at)
      morph_.rows[at] = first_rows_[at / 3] + kOrders[ways[at / 3]][at % 3];
    match(1, 0x1ff, bound);
  }

  // Labels the digits of B from `digit` on, with the `free` labels. `bound` is the overlap of the
  // digits that have labels, plus the most that each of the others could add.
  void match(int digit, u32 free, int bound) {
    if (digit > 9) {
      need_ = (clues = bound) + 1;
      transform = morph_.transform();
      return;
    }
    for (u32 left = free; left; left &= left - 1) {
      const int label = lowest_bit(left), next = bound - most_[digit] + all_.of[label][digit];
      if (next < need_) continue;
      work_.add();
      morph_.labels[digit] = label + 1;
      match(digit + 1, free & ~(1u << label), next);
    }
  }

  const ClueLayout &a_, &b_;
  int need_;  // The least overlap that would beat the best so far.
  WorkCounter& work_;
  Morph morph_{0, kOrders[0]};
  int first_rows_[3];  // By band of A: where the band of B that lies on it starts.
  Bytes rows_[3][3];   // The rows of those bands, with their columns in the present order.
  Meetings meetings_[3][6], all_;
  u32 counted_;  // Which of `meetings_` are for the present columns.
  u8 most_[10];  // By digit of B: its most meetings with any one digit of A.
};

inline constexpr u8 kFarther = 255;

// Returns the distance from A to B, or `kFarther` if it is over `most`, and then the 28 bytes of
// the transform that takes B onto A.
inline std::array<u8, 29> align(const Puzzle& a, const Puzzle& b, int most, WorkCounter& work) {
  const ClueLayout of_a(a), of_b(b);
  const OverlapSearch overlap(of_a, of_b, std::max(of_a.clues - most, 0), work);
  std::array<u8, 29> row{overlap.clues < 0 ? kFarther : u8(of_a.clues - overlap.clues)};
  std::ranges::copy(overlap.transform, row.begin() + 1);
  return row;
}

}  // namespace cluehunt::VARIANT
