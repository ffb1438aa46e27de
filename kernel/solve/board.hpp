// The solver's board: the candidates that are left, and the rules that remove more of them.
//
// A segment is the three cells that a row shares with a box. Within a band, a digit takes one
// segment in each row and each box, which leaves it six ways through. Dropping the segments that
// lie on none of those ways, and likewise down each stack, covers hidden singles and locked
// candidates. Naked singles are found by counting across the digits.
//
// Each round does this for all digits and bands at once, with no table and no branch on the cells.
// It repeats work where nothing has changed, but leaves the processor little to mispredict.
#pragma once

#include "base/bits.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "simd/bands.hpp"
#include "solve/band_rules.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

// A puzzle that is being solved. It is small, so the search copies it and never undoes a step.
// Digits count from 0 here.
class Board {
 public:
  explicit Board(const Puzzle& puzzle) {
    u32 clues[10][4] = {};
    for (int at = 0; at < 27; ++at) {
      for (int band = 0; band < 3; ++band) clues[puzzle[27 * band + at]][band] |= 1u << at;
    }
    for (int at = 0; at < Places::kWords; ++at) {
      places_.words[at] = clues[0][at % 4] | clues[at / 4 + 1][at % 4];
    }
  }

  // A board that has only these candidates.
  explicit Board(const Places& places) : places_(places) {}

  // `forbid` rules the digit out of the cell, and `place` puts it there. Neither draws the
  // consequences: that is left to `propagate`.
  void forbid(int cell, int digit) { remove(Places::word(cell / 27, digit), 1u << cell % 27); }
  void place(int cell, int digit) { remove(Places::word(cell / 27, digit), kRivals[cell % 27]); }

  // Takes the clue out of a cell, and forbids its digit there. The board must not have been
  // propagated, since the consequences of the clue would stay.
  void contradict(int cell) {
    const u32 band = cell / 27, bit = 1u << cell % 27;
    for (int at = 0; at < kVectors; ++at) {
      places_[at] ^= Bands((kWordNumbers[at] & 3) == band) & kAllPlaces[at] & bit;
    }
  }

  // Applies the rules until they remove nothing more. Returns false at a contradiction.
  bool propagate() { return apply_rules<false>(kAllPlaces); }

  // The same, but it also returns false as soon as none of the `sought` candidates is left.
  bool propagate_for(const Places& sought) { return apply_rules<true>(sought); }

  // This and the next three functions may be called only after `propagate` has returned true.
  bool solved() const { return !any(open_); }

  Cells open_cells() const { return cells_of_bands(open_); }

  // The candidates of the cells that are not settled.
  Places open_places() const {
    Places open = places_;
    for (int at = 0; at < kVectors; ++at) open[at] &= open_;
    return open;
  }

  // Chooses the cell to guess in. It has two candidates if any cell does, and of those it sees the
  // most open cells, where a cell with two candidates counts twice.
  int branching_cell() const {
    const Bands cells = any(pairs_) ? pairs_ : open_;
    u64 both[3];
    for (int band = 0; band < 3; ++band) both[band] = u64{open_[band]} << 32 | pairs_[band];
    constexpr u64 kTwice = u64{1} << 32 | 1;
    int best = 0;
    for (int band = 0; band < 3; ++band) {
      for (u32 left = cells[band]; left; left &= left - 1) {
        const int at = lowest_bit(left);
        const u64 column = kFirstColumn * kTwice << at % 9;
        const int seen = count_bits(both[band] & kRivals[at] * kTwice) +
                         count_bits(both[(band + 1) % 3] & column) +
                         count_bits(both[(band + 2) % 3] & column);
        best = std::max(best, seen << 8 | (27 * band + at));
      }
    }
    return best & 255;
  }

  // The digit to try first in a cell: its lowest `preferred` candidate, or else its lowest.
  int first_candidate(int cell, const Places* preferred) const {
    const u32 digits = places_.digits_at(cell);
    const u32 better = preferred ? digits & preferred->digits_at(cell) : 0;
    return lowest_bit(better ? better : digits);
  }

  const Places& places() const { return places_; }
  // The solution, once the board is solved.
  Puzzle grid() const { return places_.puzzle(); }

 private:
  // Each word holds its own number, so that one comparison picks a word out of a vector.
  static constexpr Places kWordNumbers = [] {
    Places numbers{};
    for (u32 at = 0; at < std::size(numbers.words); ++at) numbers.words[at] = at;
    return numbers;
  }();

  // Clears some bits of one word. It works on whole vectors, because reading a vector just after
  // one of its words was written would stall the processor.
  void remove(u32 word, u32 cells) {
    for (int at = 0; at < kVectors; ++at) places_[at] &= ~(Bands(kWordNumbers[at] == word) & cells);
  }

  // It is flattened, since a call inside this loop would cost a fifth of the solver's speed.
  template <bool Seeks>
  [[gnu::flatten, gnu::noinline]] bool apply_rules(const Places& sought) {
    Bands places[kVectors], alone[kVectors];  // `alone`: a digit's only place in its row.
    for (int at = 0; at < kVectors; ++at) places[at] = places_[at];
    while (true) {
      const DigitTally tally = DigitTally::of(places);
      Bands changes{}, found{}, faults = ~tally.once & kAllPlaces[0];
#pragma GCC unroll 9
      for (int at = 0; at < kVectors; ++at) {
        const Bands left = narrowed(places[at], places[at] & ~tally.twice);
        faults |= Bands(left == 0) & kAllPlaces[at];
        changes |= left ^ places[at];
        if constexpr (Seeks) found |= left & sought[at];
        places[at] = left;
        alone[at] = alone_in_row(left);
      }
      if (any(faults) || (Seeks && !any(found))) return false;
      // A cell that is some digit's only place in its row is lost to the other digits.
      const Bands settled = DigitTally::of(alone).once;
#pragma GCC unroll 9
      for (int at = 0; at < kVectors; ++at) {
        const Bands lost = places[at] & settled & ~alone[at];
        changes |= lost;
        places[at] ^= lost;
      }
      if (!any(changes)) return store_if_consistent(places, settled);
    }
  }

  // Stores the result of `propagate`, and returns false at two contradictions that its loop misses:
  // two digits that need one cell, and two cells of a row that need one digit. Both show here,
  // since the cells with one candidate are then not the same as the `settled` ones.
  bool store_if_consistent(const Bands (&places)[kVectors], Bands settled) {
    const DigitTally tally = DigitTally::of(places);
    for (int at = 0; at < kVectors; ++at) places_[at] = places[at];
    open_ = tally.twice;
    pairs_ = tally.twice & ~tally.thrice;
    return !any(settled ^ open_ ^ kAllPlaces[0]);
  }

  // Applies the rules that concern one digit. A naked single takes the digit from the rest of its
  // row, and what is left must lie on a way through its band and a way down its stack.
  static Bands narrowed(Bands places, Bands naked_singles) {
    places = without_rivals_of(naked_singles, places);
    const Bands held = columns_of(places);
    return places & usable_in_band(places) & usable_in_stack(next_band(held), previous_band(held));
  }

  Places places_{};
  Bands open_{}, pairs_{};  // The cells with several candidates, and those with exactly two.
};

}  // namespace cluehunt::VARIANT
