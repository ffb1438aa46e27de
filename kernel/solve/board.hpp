// The solver's board: the candidates that are left, and the rules that remove more of them.
//
// A segment is the three cells that a row shares with a box. Within a band, a digit takes one
// segment in each row and each box, so there are six possible arrangements. The solver removes the
// digit from every segment that belongs to no arrangement that is still possible, and does the same
// down each stack. That covers hidden singles and locked candidates. Naked singles are found by
// counting each cell's candidates.
//
// Each round applies these rules to all digits and bands at once, with no look-up table and no
// branch on the cells. It repeats work where nothing has changed, but has few branches to
// mispredict.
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

  // Makes a board whose only candidates are `places`.
  explicit Board(const Places& places) : places_(places) {}

  // `forbid` removes `digit` from `cell`. `place` forces `digit` into `cell`, by removing it from
  // the rest of the cell's row and box. Both leave the further consequences to `propagate`.
  void forbid(int cell, int digit) { remove(Places::word(cell / 27, digit), 1u << cell % 27); }
  void place(int cell, int digit) { remove(Places::word(cell / 27, digit), kRivals[cell % 27]); }

  // Deletes the clue in `cell` and forbids its digit there, so that the cell allows exactly the
  // other eight digits. The board must not have been propagated, since the clue's eliminations
  // would stay.
  void contradict(int cell) {
    const u32 band = cell / 27, bit = 1u << cell % 27;
    for (int at = 0; at < kVectors; ++at) {
      places_[at] ^= Bands((kWordNumbers[at] & 3) == band) & kAllPlaces[at] & bit;
    }
  }

  // Applies the rules until they remove nothing more. Returns false at a contradiction.
  bool propagate() { return apply_rules<false>(kAllPlaces); }

  // Works as `propagate` does, but also returns false as soon as none of the `sought` candidates is
  // left.
  bool propagate_for(const Places& sought) { return apply_rules<true>(sought); }

  // `solved`, `open_cells`, `open_places` and `branching_cell` may be called only after `propagate`
  // has returned true. A cell is open if it still has several candidates.
  bool solved() const { return !any(open_); }

  Cells open_cells() const { return cells_of_bands(open_); }

  // Returns the candidates of the open cells.
  Places open_places() const {
    Places open = places_;
    for (int at = 0; at < kVectors; ++at) open[at] &= open_;
    return open;
  }

  // Chooses the cell to guess in, from the cells with exactly two candidates, or from all the open
  // cells if there are none. It takes the cell with the most open peers (cells in the same row,
  // column or box), and counts a peer twice if that peer has exactly two candidates.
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

  // Returns the digit to try first in `cell`: its lowest candidate that is in `preferred`, or else
  // its lowest candidate. `preferred` may be null.
  int first_candidate(int cell, const Places* preferred) const {
    const u32 digits = places_.digits_at(cell);
    const u32 better = preferred ? digits & preferred->digits_at(cell) : 0;
    return lowest_bit(better ? better : digits);
  }

  const Places& places() const { return places_; }
  // Returns the solution. The board must be solved.
  Puzzle grid() const { return places_.puzzle(); }

 private:
  // Word i holds the number i, so comparing these vectors with i gives a mask that selects word i.
  static constexpr Places kWordNumbers = [] {
    Places numbers{};
    for (u32 at = 0; at < std::size(numbers.words); ++at) numbers.words[at] = at;
    return numbers;
  }();

  // Clears the bits `cells` in word number `word`. It works on whole vectors, because loading a
  // vector just after one of its words was stored would stall the processor.
  void remove(u32 word, u32 cells) {
    for (int at = 0; at < kVectors; ++at) places_[at] &= ~(Bands(kWordNumbers[at] == word) & cells);
  }

  // Implements `propagate`, or `propagate_for` if `Seeks` is true. Everything that it calls is
  // inlined, since a call inside its loop would cost a fifth of the solver's speed.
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
      // If a cell is some digit's only place in its row, then no other digit can go in that cell.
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

  // Stores the result of `apply_rules`. Returns false at two contradictions that the loop there
  // misses: two digits that need the same cell, and two cells of a row that need the same digit.
  // `settled` holds the cells that are some digit's only place in its row. On a consistent board
  // those are exactly the cells with one candidate, and either contradiction makes the two sets
  // differ.
  bool store_if_consistent(const Bands (&places)[kVectors], Bands settled) {
    const DigitTally tally = DigitTally::of(places);
    for (int at = 0; at < kVectors; ++at) places_[at] = places[at];
    open_ = tally.twice;
    pairs_ = tally.twice & ~tally.thrice;
    return !any(settled ^ open_ ^ kAllPlaces[0]);
  }

  // Returns what is left of a digit's `places` after the rules that concern that digit alone. A
  // naked single removes the digit from the rest of its row. Each remaining place must then belong
  // to a possible arrangement of the digit in its band, and to one in its stack.
  static Bands narrowed(Bands places, Bands naked_singles) {
    places = without_rivals_of(naked_singles, places);
    const Bands held = columns_of(places);
    return places & usable_in_band(places) & usable_in_stack(next_band(held), previous_band(held));
  }

  Places places_{};
  Bands open_{}, pairs_{};  // The cells with several candidates, and those with exactly two.
};

}  // namespace cluehunt::VARIANT
