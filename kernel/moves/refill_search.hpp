// Lists the ways to change up to `most_cells` cells of a full grid and get another valid grid,
// where each changed cell after the first is forced to change by a clash.
//
// Giving a cell another digit clashes with the two or three cells that hold that digit in its row,
// column and box, so those cells must change too. The search follows such clashes from a first cell
// until none is left. It always goes on with the cell that has the fewest digits to choose from.
// Most digits would bring in more cells than `most_cells` allows, so it soon has little choice.
//
// Every refill of a minimal unavoidable set is listed once, and some refills of larger sets are
// listed too. The search needs almost no memory, and its time grows about 2.5-fold with each cell
// allowed.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "simd/lanes.hpp"

namespace cluehunt::VARIANT {

// The search in one grid. Digits count from 0 here, and a set of them is a mask of nine bits.
class RefillSearch {
 public:
  RefillSearch(const Puzzle& grid, int most_cells, WorkCounter& work)
      : grid_(grid), refilled_(grid), most_cells_(most_cells), work_(work) {
    for (int cell = 0; cell < 81; ++cell) {
      each_peer(cell, [&](int peer) {
        Clashes& clashes = clashes_[cell];
        clashes.low[lane_of(cell, grid[peer] - 1)] |= Cells::of(peer).low;
        clashes.high[lane_of(cell, grid[peer] - 1)] |= Cells::of(peer).high;
      });
    }
  }

  // Calls `take(changed cells, other grid)` for each refill. A refill is found only from its
  // lowest-numbered cell, because the cells before `first` are not allowed to change.
  template <class Take>
  void each(Take&& take) {
    std::fill_n(allowed_, 81, kAllDigits);
    for (int first = 0; first < 81; ++first) {
      extend(Cells::of(first), Cells::of(first), take);
      each_peer(first, [&](int peer) { allowed_[peer] &= ~(1 << (grid_[first] - 1)); });
    }
  }

 private:
  // For each of the eight other digits that a cell could take: the cells that would clash with it.
  // The two halves of each `Cells` are in separate arrays, so that they can be loaded as vectors.
  struct Clashes {
    u64 low[8], high[8];
  };

  // The row, column and box of each cell, numbered from 0 to 26.
  static constexpr auto kUnits = [] {
    std::array<std::array<u8, 3>, 81> units{};
    for (int cell = 0; cell < 81; ++cell) {
      units[cell] = {u8(cell / 9), u8(9 + cell % 9), u8(18 + cell / 27 * 3 + cell % 9 / 3)};
    }
    return units;
  }();

  template <class Take>
  static void each_peer(int cell, Take&& take) {
    for (int other = 0; other < 81; ++other) {
      const auto &a = kUnits[cell], &b = kUnits[other];
      if (other != cell && (a[0] == b[0] || a[1] == b[1] || a[2] == b[2])) take(other);
    }
  }

  // Returns the index of `digit` in the cell's `Clashes`, which leave out the cell's own digit.
  int lane_of(int cell, int digit) const { return digit - (digit >= grid_[cell]); }

  // Returns a bit mask of the new digits that `cell` can take. A digit is left out if the cells
  // that clash with it would bring `changed` to more than `most_cells_`, if it clashes with a cell
  // that may not change, or if a changed cell in the same row, column or box has already been given
  // it.
  u32 choices(int cell, Cells changed) const {
    u32 lanes = 0;
    for (u32 at = 0; at < 8; at += kLanes) {
      const Lanes size = Lanes(count_bits(load(clashes_[cell].low + at) | changed.low)) +
                         Lanes(count_bits(load(clashes_[cell].high + at) | changed.high));
      lanes |= zero_and_at_most(Lanes{}, size, splat(most_cells_)) << at;
    }
    const auto& units = kUnits[cell];
    const u32 digits = lanes + (lanes & ~0u << (grid_[cell] - 1));  // Skips the cell's own digit.
    return digits & allowed_[cell] & ~(placed_[units[0]] | placed_[units[1]] | placed_[units[2]]);
  }

  // Tries every way to finish a refill. `changed` holds all the cells that must change so far, and
  // `open` holds those of them that have not been given a new digit yet.
  template <class Take>
  void extend(Cells changed, Cells open, Take& take) {
    if (!open) return take(changed, refilled_);
    work_.add();
    u32 best = ~0u;  // The number of choices, the cell and its choices, packed in that order.
    const auto weigh = [&](int cell) {
      const u32 digits = choices(cell, changed);
      best = std::min<u32>(best, count_bits(digits) << 16 | cell << 9 | digits);
    };
    for (u64 left = open.low; left; left &= left - 1) weigh(lowest_bit(left));
    for (u64 left = open.high; left; left &= left - 1) weigh(64 + lowest_bit(left));
    const int cell = best >> 9 & 127;
    open -= Cells::of(cell);
    for (u32 digits = best & kAllDigits; digits; digits &= digits - 1) {
      const int digit = lowest_bit(digits), lane = lane_of(cell, digit);
      const Cells clashing{clashes_[cell].low[lane], clashes_[cell].high[lane]};
      refilled_[cell] = digit + 1;
      for (int unit : kUnits[cell]) placed_[unit] ^= 1 << digit;
      extend(changed | clashing, open | (clashing - changed), take);
      for (int unit : kUnits[cell]) placed_[unit] ^= 1 << digit;
    }
    refilled_[cell] = grid_[cell];
  }

  Puzzle grid_, refilled_;
  int most_cells_;
  WorkCounter& work_;
  Clashes clashes_[81] = {};
  u32 allowed_[81];      // For each cell: the digits that clash with no cell before `first`.
  u32 placed_[27] = {};  // For each row, column and box: the digits given to its changed cells.
};

}  // namespace cluehunt::VARIANT
