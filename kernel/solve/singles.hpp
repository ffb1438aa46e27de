// Solving by singles alone, and by trial and error on top of them: a puzzle's expansion and depth.
//
// A naked single is a cell with one candidate, and a hidden single is a digit's only place in a
// row, column or box. The solver's `Board` will not do here, because it also draws conclusions from
// locked candidates, and would make puzzles look easier than they are. Each level of depth tries
// the level below on every candidate, so the cost grows steeply with the depth.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/solver.hpp"

namespace cluehunt::VARIANT {

// A board on which only singles are placed. The puzzle's clues must not clash.
class Singles {
 public:
  explicit Singles(const Puzzle& puzzle) {
    for (int cell = 0; cell < 81; ++cell) {
      if (puzzle[cell]) place(Places::index(cell, puzzle[cell] - 1));
    }
  }

  // Places singles until there are none. Returns false at a contradiction.
  bool propagate() {
    for (u32 before = ~0u; before != placed_;) {
      before = placed_;
      if (!place_naked()) return false;
      if (before == placed_ && !place_hidden()) return false;
    }
    return true;
  }

  // Assumes each candidate in turn, and deletes it if that leads to a contradiction at `depth` - 1,
  // until no more can be deleted. Depth 0 is singles alone. Returns false at a contradiction. The
  // `safe` candidates are known to lead to none, and are not tried.
  bool eliminate(int depth, const Places& safe, WorkCounter& work) {
    if (depth == 0) return propagate();
    // The order of deletions does not matter, so the cheaper ones go first.
    if (!eliminate(depth - 1, safe, work)) return false;
    Places tried = safe;
    int index = 0;
    for (Places left; (left = places_ - settled() - tried);) {
      Singles trial = *this;
      trial.place(index = left.next(index));
      work.add();
      if (trial.eliminate(depth - 1, Places{}, work)) {
        tried |= trial.settled();  // What follows from a harmless assumption is harmless.
        continue;
      }
      places_.erase(index);
      if (!eliminate(depth - 1, safe, work)) return false;
      tried = safe;
    }
    return true;
  }

  bool solved() const { return placed_ == 81; }

  // The clues, and the digits that have been placed since.
  Places settled() const {
    Places cells = places_;
    for (int word = 0; word < Places::kWords; ++word) cells.words[word] &= ~open_[word % 4];
    return cells;
  }

 private:
  // Puts a candidate in its cell, and removes those that it rules out.
  void place(int index) {
    const int word = index / 32, at = index % 32, band = word % 4;
    for (int digit = 0; digit < 9; ++digit) places_.words[Places::word(band, digit)] &= ~(1u << at);
    for (int other = 0; other < 3; ++other)
      places_.words[word - band + other] &= ~(kFirstColumn << at % 9);
    places_.words[word] = (places_.words[word] & ~kRivals[at]) | 1u << at;
    open_[band] &= ~(1u << at);
    ++placed_;
  }

  // Places one digit in several cells of a band. Returns false if one of them has been ruled out.
  bool place_all(int word, u32 cells) {
    for (; cells; cells &= cells - 1) {
      if (!places_.has(32 * word + lowest_bit(cells))) return false;
      place(32 * word + lowest_bit(cells));
    }
    return true;
  }

  // This and `place_hidden` make one pass over the board, and return false at a contradiction.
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

  // Places one digit's hidden singles in one band. `lone_columns` are the columns in which the
  // digit has only one place.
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

// Returns the puzzle with all that singles place, and then a byte that is 0 at a contradiction.
inline std::array<u8, 82> expand(const Puzzle& puzzle, WorkCounter&) {
  Singles singles(puzzle);
  std::array<u8, 82> row;
  row[81] = singles.propagate();
  std::ranges::copy(singles.settled().puzzle(), row.begin());
  return row;
}

inline constexpr std::int8_t kNoSolution = -1, kSeveralSolutions = -2;

// The least depth at which `Singles::eliminate` solves the puzzle, or one of the two codes above.
inline std::int8_t trial_depth(const Puzzle& puzzle, WorkCounter& work) {
  Puzzle grid;
  const u64 solutions = count_solutions(Board(puzzle), 2, work, &grid);
  if (solutions != 1) return solutions ? kSeveralSolutions : kNoSolution;
  const Places solution = Places::of(grid);
  Singles singles(puzzle);
  std::int8_t depth = 0;
  while (singles.eliminate(depth, solution, work) && !singles.solved()) ++depth;
  return depth;
}

}  // namespace cluehunt::VARIANT
