// Finds the tridagon with the fewest guardians, in a puzzle's expansion.
//
// A tridagon is three digits, and three cells in each of four boxes at the corners of a rectangle.
// A box's cells lie in three rows and three columns, so they read as a permutation, and an odd
// number of the four permutations are odd. Boxes matter to each other only through that parity, so
// each needs just its best even choice and its best odd one. It takes a few microseconds.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/places.hpp"
#include "solve/singles.hpp"

namespace cluehunt::VARIANT {

class TridagonSearch {
 public:
  static constexpr int kNone = 127;  // More guardians than twelve cells can hold.

  explicit TridagonSearch(const Places& open) : open_(open) {}

  int fewest_guardians() const {
    int fewest = kNone;
    for (int a = 0; a < 9; ++a) {
      for (int b = 0; b < a; ++b) {
        for (int c = 0; c < b; ++c) fewest = std::min(fewest, with_digits(a, b, c));
      }
    }
    return fewest;
  }

 private:
  // The fewest guardians of some boxes, if the sum of their parities is even, and if it is odd.
  struct Choice {
    int even = kNone, odd = kNone;

    Choice operator+(Choice other) const {
      return {std::min(even + other.even, odd + other.odd),
              std::min(even + other.odd, odd + other.even)};
    }
  };

  int with_digits(int a, int b, int c) const {
    u32 cells[3];  // By band: those that have all three digits.
    int rich_bands = 0;
    for (int band = 0; band < 3; ++band) {
      const auto of = [&](int digit) { return open_.words[Places::word(band, digit)]; };
      cells[band] = of(a) & of(b) & of(c);
      rich_bands += count_bits(cells[band]) >= 6;
    }
    if (rich_bands < 2) return kNone;
    Choice boxes[3][3];
    for (int box = 0; box < 9; ++box) boxes[box / 3][box % 3] = in_box(box, cells[box / 3]);
    int fewest = kNone;
    for (int box = 0; box < 9; ++box) {
      const Choice *upper = boxes[box / 3], *lower = boxes[(box / 3 + 1) % 3];
      const int left = box % 3, right = (box + 1) % 3;
      fewest = std::min(fewest, (upper[left] + upper[right] + lower[left] + lower[right]).odd);
    }
    return fewest;
  }

  // `cells` are those of the box's band that have all three digits.
  Choice in_box(int box, u32 cells) const {
    Choice best;
    for (const auto& columns : kOrders) {
      u32 chosen = 0;
      for (int row = 0; row < 3; ++row) chosen |= 1u << (9 * row + box % 3 * 3 + columns[row]);
      if (chosen & ~cells) continue;
      int guardians = -9;
      for (int digit = 0; digit < 9; ++digit) {
        guardians += count_bits(open_.words[Places::word(box / 3, digit)] & chosen);
      }
      // The even orders are the rotations.
      int& fewest = (columns[0] + 1) % 3 == columns[1] ? best.even : best.odd;
      fewest = std::min(fewest, guardians);
    }
    return best;
  }

  Places open_;
};

// The fewest guardians of any tridagon, or -1 if there is none or singles meet a contradiction.
inline std::int8_t guardians(const Puzzle& puzzle, WorkCounter& work) {
  work.add(4);
  Singles singles(puzzle);
  if (!singles.propagate()) return -1;
  const int fewest = TridagonSearch(singles.open_places()).fewest_guardians();
  return fewest < TridagonSearch::kNone ? fewest : -1;
}

}  // namespace cluehunt::VARIANT
