// Finds the tridagon with the fewest guardians, in a puzzle's expansion.
//
// A tridagon is three digits, and three cells in each of four boxes at the corners of a rectangle.
// A box's cells lie in three rows and three columns, so they read as a permutation, and an odd
// number of the four permutations are odd. Boxes matter to each other only through that parity, so
// each needs just its best even choice and its best odd one. It takes about a microsecond.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/singles.hpp"
#include "solve/solver.hpp"

namespace cluehunt::VARIANT {

class Tridagon {
 public:
  // The best one among the candidates of the open cells.
  explicit Tridagon(const Places& open) : open_(open) {
    for (int a = 0; a < 9; ++a) {
      for (int b = 0; b < a; ++b) {
        for (int c = 0; c < b; ++c) {
          const Cost cost = with_digits(a, b, c);
          if (cost >= best_) continue;
          best_ = cost;
          digits_ = 1u << a | 1u << b | 1u << c;
        }
      }
    }
  }

  bool exists() const { return best_ < kNone; }
  int guardians() const { return static_cast<int>(best_ >> kOrderBits); }

  u32 digits() const { return digits_; }

  // Calls `visit(cell)` for each of its twelve cells.
  template <class Visit>
  void each_cell(Visit&& visit) const {
    for (int box = 0; box < 9; ++box) {
      const int order = best_ >> 3 * box & 7;
      for (u32 cells = order ? cells_of(box, order - 1) : 0; cells; cells &= cells - 1) {
        visit(box / 3 * 27 + lowest_bit(cells));
      }
    }
  }

  // Calls `visit(cell, digit)` for each guardian.
  template <class Visit>
  void each_guardian(Visit&& visit) const {
    each_cell([&](int cell) {
      for (u32 left = open_.digits_at(cell) & ~digits_; left; left &= left - 1) {
        visit(cell, lowest_bit(left));
      }
    });
  }

 private:
  // A number of guardians, and below it three bits for each box: 0, or 1 plus its order's index.
  using Cost = u64;
  static constexpr int kOrderBits = 27;
  static constexpr Cost kNone = Cost{127} << kOrderBits;  // More than twelve cells can hold.

  // The least cost of some boxes, if the sum of their parities is even, and if it is odd.
  struct Choice {
    Cost even = kNone, odd = kNone;

    Choice operator+(Choice other) const {
      return {std::min(even + other.even, odd + other.odd),
              std::min(even + other.odd, odd + other.even)};
    }
  };

  Cost with_digits(int a, int b, int c) const {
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
    Cost least = kNone;
    for (int box = 0; box < 9; ++box) {
      const Choice *upper = boxes[box / 3], *lower = boxes[(box / 3 + 1) % 3];
      const int left = box % 3, right = (box + 1) % 3;
      least = std::min(least, (upper[left] + upper[right] + lower[left] + lower[right]).odd);
    }
    return least;
  }

  // `cells` are those of the box's band that have all three digits.
  Choice in_box(int box, u32 cells) const {
    Choice best;
    for (int order = 0; order < 6; ++order) {
      const u32 chosen = cells_of(box, order);
      if (chosen & ~cells) continue;
      int guardians = -9;
      for (int digit = 0; digit < 9; ++digit) {
        guardians += count_bits(open_.words[Places::word(box / 3, digit)] & chosen);
      }
      // The even orders are the rotations.
      Cost& least = (kOrders[order][0] + 1) % 3 == kOrders[order][1] ? best.even : best.odd;
      least = std::min(least, Cost(guardians) << kOrderBits | Cost(order + 1) << 3 * box);
    }
    return best;
  }

  // Three cells of the box, within its band.
  static u32 cells_of(int box, int order) {
    u32 cells = 0;
    for (int row = 0; row < 3; ++row) cells |= 1u << (9 * row + box % 3 * 3 + kOrders[order][row]);
    return cells;
  }

  Places open_;
  Cost best_ = kNone;
  u32 digits_ = 0;
};

// The fewest guardians of any tridagon, or -1 if there is none or singles meet a contradiction.
inline std::int8_t guardians(const Puzzle& puzzle, WorkCounter& work) {
  work.add(4);
  Singles singles(puzzle);
  if (!singles.propagate()) return -1;
  const Tridagon tridagon(singles.open_places());
  return tridagon.exists() ? tridagon.guardians() : -1;
}

// The three digits, from 1, and then the twelve cells of that tridagon. Zeros if there is none.
inline std::array<u8, 15> tridagon_of(const Puzzle& puzzle, WorkCounter& work) {
  work.add(4);
  std::array<u8, 15> row{};
  Singles singles(puzzle);
  if (!singles.propagate()) return row;
  const Tridagon tridagon(singles.open_places());
  if (!tridagon.exists()) return row;
  u8* next = row.data();
  for (u32 left = tridagon.digits(); left; left &= left - 1) *next++ = lowest_bit(left) + 1;
  tridagon.each_cell([&](int cell) { *next++ = cell; });
  return row;
}

// Counts the solutions up to 2. Every solution has a guardian, and to guess among those spares the
// solver most of its work on such a puzzle, which is to refute the tridagon.
inline u8 count_by_guardians(const Puzzle& puzzle, WorkCounter& work) {
  Singles singles(puzzle);
  if (!singles.propagate()) return 0;
  const Tridagon tridagon(singles.open_places());
  Board board(puzzle);
  if (!tridagon.exists()) return count_solutions(board, 2, work);
  u64 count = 0;
  if (!board.propagate()) return 0;
  tridagon.each_guardian([&](int cell, int digit) {
    if (!(board.places().digits_at(cell) >> digit & 1)) return;
    Board trial = board;
    trial.place(cell, digit);
    if (count < 2) count += count_solutions(trial, 2 - count, work);
    board.forbid(cell, digit);
  });
  return count;
}

}  // namespace cluehunt::VARIANT
