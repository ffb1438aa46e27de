// Solves by singles alone. A puzzle together with all the digits that singles place is called its
// expansion.
//
// A naked single is a cell with one candidate, and a hidden single is a digit's only place in a
// row, column or box. The solver's `Board` will not do here, because it also draws conclusions from
// locked candidates, and would make puzzles look easier than they are.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

// A board on which only singles are placed. The puzzle's clues must not clash.
class Singles {
 public:
  explicit Singles(const Puzzle& puzzle) {
    for (int cell = 0; cell < 81; ++cell) {
      if (puzzle[cell]) place(Places::index(cell, puzzle[cell] - 1));
    }
  }

  // Places singles until there are none left. Returns false at a contradiction.
  bool propagate() {
    for (u32 before = ~0u; before != placed_;) {
      before = placed_;
      if (!place_naked()) return false;
      if (before == placed_ && !place_hidden()) return false;
    }
    return true;
  }

  bool solved() const { return placed_ == 81; }

  // Returns the clues, together with the digits that have been placed since.
  Places settled() const {
    Places cells = places_;
    for (int word = 0; word < Places::kWords; ++word) cells.words[word] &= ~open_[word % 4];
    return cells;
  }

  // Returns the candidates of the cells that are not filled.
  Places open_places() const { return places_ - settled(); }

 private:
  // Fills a cell with the candidate `index`, and removes the candidates that conflict with it.
  void place(int index) {
    const int word = index / 32, at = index % 32, band = word % 4;
    for (int digit = 0; digit < 9; ++digit) places_.words[Places::word(band, digit)] &= ~(1u << at);
    for (int other = 0; other < 3; ++other)
      places_.words[word - band + other] &= ~(kFirstColumn << at % 9);
    places_.words[word] = (places_.words[word] & ~kRivals[at]) | 1u << at;
    open_[band] &= ~(1u << at);
    ++placed_;
  }

  // Places a digit in each of `cells`. `word` selects the digit and the band (see `Places::word`).
  // Returns false if the digit is no longer a candidate in one of the cells.
  bool place_all(int word, u32 cells) {
    for (; cells; cells &= cells - 1) {
      if (!places_.has(32 * word + lowest_bit(cells))) return false;
      place(32 * word + lowest_bit(cells));
    }
    return true;
  }

  // Makes one pass over the board, placing naked singles. Returns false at a contradiction.
  bool place_naked() {
    for (int band = 0; band < 3; ++band) {
      u32 once = 0, twice = 0;
      for (int word = band; word < Places::kWords; word += 4) {
        twice |= once & places_.words[word];
        once |= places_.words[word];
      }
      if (once != kWholeBand) return false;
      const u32 singles = ~twice & open_[band];
      for (int word = band; singles && word < Places::kWords; word += 4) {
        if (!place_all(word, places_.words[word] & singles)) return false;
      }
    }
    return true;
  }

  // Makes one pass over the board, placing hidden singles. Returns false at a contradiction.
  bool place_hidden() {
    for (int digit = 0; digit < 9; ++digit) {
      u32 once = 0, twice = 0;
      for (int row = 0; row < 9; ++row) {
        const u32 columns = places_.words[Places::word(row / 3, digit)] >> row % 3 * 9 & 511;
        twice |= once & columns;
        once |= columns;
      }
      if (once != 511) return false;
      for (int band = 0; band < 3; ++band) {
        if (!place_hidden(Places::word(band, digit), (once & ~twice) * kFirstColumn)) return false;
      }
    }
    return true;
  }

  // Places the hidden singles of the digit and band that `word` selects. `lone_columns` holds the
  // cells of the columns in which the digit has only one place. Returns false at a contradiction.
  bool place_hidden(int word, u32 lone_columns) {
    const u32 places = places_.words[word];
    u32 singles = places & lone_columns;
    bool possible = true;
    for (int third = 0; third < 3; ++third) {
      for (const u32 unit : {places & 511u << 9 * third, places & 7 * kFirstColumn << 3 * third}) {
        possible &= unit != 0;
        singles |= unit & (unit - 1) ? 0 : unit;
      }
    }
    return possible && place_all(word, singles & open_[word % 4]);
  }

  Places places_ = kAllPlaces;
  u32 open_[4] = {kWholeBand, kWholeBand, kWholeBand, 0};  // By band: the cells not yet filled.
  u32 placed_ = 0;
};

// Returns 82 bytes: the 81 cells of the puzzle after all singles have been placed, and then a flag
// that is 0 if the singles led to a contradiction, and otherwise 1.
inline std::array<u8, 82> expand(const Puzzle& puzzle, WorkCounter&) {
  Singles singles(puzzle);
  std::array<u8, 82> row;
  row[81] = singles.propagate();
  std::ranges::copy(singles.settled().puzzle(), row.begin());
  return row;
}

}  // namespace cluehunt::VARIANT
