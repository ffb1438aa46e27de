// Finds the tridagon with the fewest guardians, among the candidates that singles leave.
//
// A tridagon is three digits, and three cells in each of four boxes at the corners of a rectangle.
// All twelve cells have all three digits as candidates. A box's three cells lie in three rows and
// three columns, so they read as a permutation, and an odd number of the four permutations must be
// odd. The three digits alone then cannot fill the twelve cells. The other candidates of those
// cells are the guardians, and at least one of them is true.
//
// The boxes depend on each other only through that parity, so each box needs just its best even
// choice of cells and its best odd choice. The search takes about a microsecond.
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
  // Finds the tridagon with the fewest guardians. `open` holds the candidates of the unfilled
  // cells.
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

  // Returns the three digits as a bit mask, with digits counted from 0.
  u32 digits() const { return digits_; }

  // Calls `visit(cell)` for each of the tridagon's twelve cells.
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
  // A choice of cells, packed so that fewer guardians compare as less. The bits from `kOrderBits`
  // up count the guardians. Below them each box has three bits: 0 if the box is not used, or else 1
  // plus the index in `kOrders` of its cells' permutation.
  using Cost = u64;
  static constexpr int kOrderBits = 27;
  // The cost when there is no tridagon: more guardians than twelve cells can hold.
  static constexpr Cost kNone = Cost{127} << kOrderBits;

  // The least cost for a group of boxes when an `even` number of their permutations are odd, and
  // when an `odd` number are. Adding two choices joins their groups.
  struct Choice {
    Cost even = kNone, odd = kNone;

    Choice operator+(Choice other) const {
      return {std::min(even + other.even, odd + other.odd),
              std::min(even + other.odd, odd + other.even)};
    }
  };

  // Returns the least cost of a tridagon on the digits `a`, `b` and `c`, or `kNone`.
  Cost with_digits(int a, int b, int c) const {
    u32 cells[3];  // For each band: the cells that have all three digits as candidates.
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

  // Returns the best even and odd choices of three cells in `box`. `cells` is a bit mask of the
  // cells in the box's band that have all three digits.
  Choice in_box(int box, u32 cells) const {
    Choice best;
    for (int order = 0; order < 6; ++order) {
      const u32 chosen = cells_of(box, order);
      if (chosen & ~cells) continue;
      int guardians = -9;
      for (int digit = 0; digit < 9; ++digit) {
        guardians += count_bits(open_.words[Places::word(box / 3, digit)] & chosen);
      }
      // The even permutations of three things are the rotations.
      Cost& least = (kOrders[order][0] + 1) % 3 == kOrders[order][1] ? best.even : best.odd;
      least = std::min(least, Cost(guardians) << kOrderBits | Cost(order + 1) << 3 * box);
    }
    return best;
  }

  // Returns the three cells of `box` whose columns follow `kOrders[order]`, as a mask of its band.
  static u32 cells_of(int box, int order) {
    u32 cells = 0;
    for (int row = 0; row < 3; ++row) cells |= 1u << (9 * row + box % 3 * 3 + kOrders[order][row]);
    return cells;
  }

  Places open_;
  Cost best_ = kNone;
  u32 digits_ = 0;
};

// Returns the fewest guardians of any tridagon, or -1 if there is no tridagon or singles meet a
// contradiction.
inline std::int8_t guardians(const Puzzle& puzzle, WorkCounter& work) {
  work.add(4);
  Singles singles(puzzle);
  if (!singles.propagate()) return -1;
  const Tridagon tridagon(singles.open_places());
  return tridagon.exists() ? tridagon.guardians() : -1;
}

// Returns the three digits, from 1 to 9, and then the twelve cells of the tridagon with the fewest
// guardians. Returns all zeros if there is no tridagon.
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

// Counts the solutions up to 2. If the puzzle has a tridagon, every solution contains one of its
// guardians, so this guesses each guardian in turn. That saves the solver most of its work on such
// a puzzle, which is proving that the three digits cannot fill the twelve cells.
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
