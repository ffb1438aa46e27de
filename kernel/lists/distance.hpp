// The distance from puzzle A to puzzle B: how many of A's clues the best morph of B fails to keep.
//
// The overlap of a morph of B is the number of A's clues that it has too, with the same digit in
// the same cell. We find the greatest overlap by branch and bound. Each step fixes more of the
// morph, and bounds the overlap more tightly:
//
// 1. The order of the bands and stacks. The bound compares the numbers of clues in each segment,
//    which is the three cells that a row or column shares with a box.
// 2. The order of the columns. The bound compares the patterns of clues.
// 3. The order of the rows. The bound counts the digits that could agree within each band.
// 4. The relabelling of the digits. The bound counts how often each digit of B shares a cell with
//    the digit of A that it meets most often.
//
// There are 3,359,232 cell maps, but when only a small distance is of interest, most pairs that are
// not close fail at the first step. In this file, a `way` is an index into `kOrders`, the six
// orders of three things.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "canon/morph.hpp"
#include "simd/bytes.hpp"

namespace cluehunt::VARIANT {

// Stands for the column of a digit that a row lacks. Every line of `Lines` is blank at this index.
inline constexpr u8 kNoColumn = 9;

// A table indexed by two 3-bit patterns, each the clues of one column within one band. Byte w of an
// entry counts the clues that the patterns share when the second has its rows in the order
// `kOrders[w]`. So adding entries counts the shared clues for all six orders at once.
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

// Where a puzzle's clues lie, in the form that the bounds need. Bands 0 to 2 are the puzzle's
// bands, and bands 3 to 5 are those of its transpose, which are its stacks.
struct ClueLayout {
  Lines lines;
  int clues;
  // The numbers of clues in a band's nine segments, as `segments[row order][band][stack order]`.
  // Each number is in unary, in three bits: 000, 001, 011 or 111. So the number of bits that two
  // entries have in common is the most clues that the two bands can share.
  u32 segments[6][6][6];
  // `columns_of_digits[row][digit - 1]` is the column of that clue, or `kNoColumn`.
  Bytes columns_of_digits[9];
  int bands_by_clues[3] = {0, 1, 2};  // Bands 0 to 2, from the most clues to the fewest.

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
  // Looks only for overlaps of `least` clues or more.
  OverlapSearch(const ClueLayout& a, const ClueLayout& b, int least, WorkCounter& work)
      : a_(a), b_(b), need_(least), work_(work) {
    work.add();
    morph_.columns[kNoColumn] = kNoColumn;
    // The most clues that two bands can share: `most[band of A][6 * band of B + stack order]`.
    u32 most[6][36] = {};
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
  Transform transform{};  // The transform that takes B to its morph with that overlap.

 private:
  // How often each digit of A lies in the same cell as each digit of B.
  struct Meetings {
    Bytes of[9];  // `of[a - 1][b]` counts digit a of A with digit b of B, where b = 0 is a blank.
  };

  // The number of clue cells that A and B share in each of the three bands. Each band has a 64-bit
  // word with one byte for each order of its rows, as in `kSharedInColumn`.
  struct Shared {
    WordPair first_two{}, third{};

    Shared operator+(const Shared& other) const {
      return {first_two + other.first_two, third + other.third};
    }

    // Returns each band's count under its best order of rows.
    std::array<int, 3> most_by_band() const {
      const Bytes two = most_in_words(first_two);
      return {two[0], two[8], most_in_words(third)[0]};
    }

    // Moves the greatest byte of each 64-bit word into that word's lowest byte.
    static Bytes most_in_words(WordPair words) {
      for (int shift = 32; shift >= 8; shift /= 2) {
        const Bytes low = Bytes(words), high = Bytes(words >> shift);
        words = WordPair(low > high ? low : high);
      }
      return Bytes(words);
    }
  };

  // Calls `take(orders)` for each choice of an order for each of three bands, or stacks, that could
  // reach an overlap of `need_`. `scores[n][order]` bounds the overlap in band or stack n.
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

  // Counts the clue cells that stack `of_a` of A shares with stack `of_b` of B, when B's bands are
  // in the order `bands`. `by_way` gets the counts for each order of the columns of B's stack.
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
    // The fullest band goes first. Its digits lower the bound the most, so the loop seldom needs to
    // reach the other bands.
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

  // Returns a bound on the overlap in one `band` of A, when B's rows there are in the order `way`.
  // A digit of A has up to three clues in the band. It can keep at most as many of them as lie on
  // one and the same digit of B.
  int overlap_in_band(int band, int way) const {
    const auto partners = [&](int row) {
      return pick(rows_[band][kOrders[way][row]], a_.columns_of_digits[3 * band + row]);
    };
    const Bytes x = partners(0), y = partners(1), z = partners(2);
    const Bytes x_y = Bytes(x == y) & x, x_z = Bytes(x == z) & x, y_z = Bytes(y == z) & y;
    const auto digits = [](Bytes some) { return count_bits(bits_of_bytes(Bytes(some != 0))); };
    return digits(x | y | z) + digits(x_y | x_z | y_z) + digits(x_y & x_z);
  }

  // Returns the `Meetings` within one `band` of A, when B's rows there are in the order `way`. The
  // counts are cached until the order of the columns changes.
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

  // With the order of the rows fixed too, adds up the meetings of the three bands. Goes on to the
  // relabellings if they could reach an overlap of `need_`.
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
    match(1, kAllDigits, bound);
  }

  // Tries each way to relabel B's digits from `digit` to 9, with the labels in the bit mask `free`,
  // and records any new best overlap. `bound` is the overlap of the digits that are already
  // relabelled, plus the most that each remaining digit could add.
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
  int first_rows_[3];  // For each band of A: the first line of the band of B that lies on it.
  Bytes rows_[3][3];   // The rows of those bands of B, with their columns in the current order.
  Meetings meetings_[3][6], all_;
  u32 counted_;  // A bit for each entry of `meetings_` that is valid for the current columns.
  u8 most_[10];  // For each digit of B: its most meetings with any one digit of A.
};

inline constexpr u8 kFarther = 255;

// Returns 29 bytes. The first is the distance from `a` to `b`, or `kFarther` if that is over
// `most`. The other 28 are the `Transform` that takes `b` to its morph that is closest to `a`.
inline std::array<u8, 29> align(const Puzzle& a, const Puzzle& b, int most, WorkCounter& work) {
  const ClueLayout of_a(a), of_b(b);
  const OverlapSearch overlap(of_a, of_b, std::max(of_a.clues - most, 0), work);
  std::array<u8, 29> row{overlap.clues < 0 ? kFarther : u8(of_a.clues - overlap.clues)};
  std::ranges::copy(overlap.transform, row.begin() + 1);
  return row;
}

}  // namespace cluehunt::VARIANT
