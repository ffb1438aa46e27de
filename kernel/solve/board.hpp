// The solver's board.
#pragma once

#include "base/bits.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "simd/bands.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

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

  // This cell is not this digit.
  void forbid(int cell, int digit) { remove(Places::word(cell / 27, digit), 1u << cell % 27); }
  void place(int cell, int digit) { remove(Places::word(cell / 27, digit), kRivals[cell % 27]); }

  // Draws every conclusion. False if there is no solution.
  bool propagate() {
    Bands places[kVectors], alone[kVectors];  // Alone in their row.
    for (int at = 0; at < kVectors; ++at) places[at] = places_[at];
    while (true) {
      const DigitTally tally = DigitTally::of(places);
      Bands changes{}, faults = ~tally.once & kAllPlaces[0];
#pragma GCC unroll 9
      for (int at = 0; at < kVectors; ++at) {
        const Bands left = narrowed(places[at], places[at] & ~tally.twice);
        faults |= Bands(left == 0) & kAllPlaces[at];
        changes |= left ^ places[at];
        places[at] = left;
        alone[at] = left & ~rows_with(left & (left - kFirstColumn));
      }
      if (any(faults)) return false;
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

  // These three follow `propagate`.
  bool solved() const { return !any(open_); }

  // The candidates of the cells that are not settled.
  Places open_places() const {
    Places open = places_;
    for (int at = 0; at < kVectors; ++at) open[at] &= open_;
    return open;
  }

  // An open cell, with two candidates if possible, that sees most other such cells.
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

  int first_candidate(int cell, const Places* preferred) const {
    const u32 digits = places_.digits_at(cell);
    const u32 better = preferred ? digits & preferred->digits_at(cell) : 0;
    return lowest_bit(better ? better : digits);
  }

  const Places& places() const { return places_; }
  Puzzle grid() const { return places_.puzzle(); }

 private:
  static constexpr Places kWordNumbers = [] {
    Places numbers{};
    for (u32 at = 0; at < std::size(numbers.words); ++at) numbers.words[at] = at;
    return numbers;
  }();

  // On whole vectors: reading one back just after a word of it was written would stall.
  void remove(u32 word, u32 cells) {
    for (int at = 0; at < kVectors; ++at) places_[at] &= ~(Bands(kWordNumbers[at] == word) & cells);
  }

  // Two digits that need one cell, or two cells of a row that need one digit, change nothing. They
  // show only here: the cells with one candidate are not the settled ones.
  bool store_if_consistent(const Bands (&places)[kVectors], Bands settled) {
    const DigitTally tally = DigitTally::of(places);
    for (int at = 0; at < kVectors; ++at) places_[at] = places[at];
    open_ = tally.twice;
    pairs_ = tally.twice & ~tally.thrice;
    return !any(settled ^ open_ ^ kAllPlaces[0]);
  }

  static Bands narrowed(Bands places, Bands naked_singles) {
    places &= naked_singles | ~rows_with(naked_singles);
    return places & usable_in_band(places) & usable_in_stack(places);
  }

  // The whole of each row that has one of the cells.
  static Bands rows_with(Bands cells) {
    const Bands ends =
        (((cells & 0xff * kFirstColumn) + 0xff * kFirstColumn) | cells) & 0x100 * kFirstColumn;
    return ends + ends - (ends >> 8);
  }

  // Turns groups of three things, each `Width` bits wide, by one. `Last` has each group's third.
  template <int Width, u32 Last>
  static Bands rotated(Bands x) {
    return (x >> Width & ~Last) | (x << 2 * Width & Last);
  }

  // Given which of three things two lines have: the things that a third line may take, since the
  // two can share out the others.
  template <int Width, u32 Last>
  static Bands left_over(Bands a, Bands b) {
    constexpr auto rotate = rotated<Width, Last>;
    return rotate((a & rotate(b)) | (rotate(a) & b));
  }

  static Bands usable_in_band(Bands places) {
    constexpr u32 kSegments = 0b001'001'001 * kFirstColumn;
    const Bands held = (places | places >> 1 | places >> 2) & kSegments;
    const Bands usable =
        left_over<3, 0700 * kFirstColumn>(held >> 9 | held << 18, held >> 18 | held << 9);
    return (usable << 3) - usable;
  }

  static Bands usable_in_stack(Bands places) {
    const Bands held = places | places >> 9 | places >> 18;
    const Bands usable = left_over<1, 0444>(next_band(held), previous_band(held)) & 0777;
    return usable | usable << 9 | usable << 18;
  }

  Places places_{};
  Bands open_{}, pairs_{};
};

}  // namespace cluehunt::VARIANT
