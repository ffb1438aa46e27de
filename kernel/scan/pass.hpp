// One of the three passes of a scan. It covers the puzzles in which one chosen band has at least as
// many clues as either other band.
//
// The grid is rearranged so that the chosen band comes last. The other two bands are called the
// pair, and hold at most two thirds of the clues. Within that bound, few choices of clues hit
// all the unavoidable sets that lie inside the pair, which keeps the search small.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/solver.hpp"

namespace cluehunt::VARIANT {

// Bit masks of the 27 cells of a band, and of the 54 cells of the pair.
inline constexpr u64 kOneBand = (u64{1} << 27) - 1, kPair = (u64{1} << 54) - 1;

// A set of cells as two bit masks: its cells in the pair, and its cells in the last band.
struct SplitSet {
  u64 pair, last;

  static SplitSet of(Cells cells) {
    return {cells.low & kPair, cells.low >> 54 | cells.high << 10};
  }
  Cells cells() const { return {pair | last << 54, last >> 10}; }
};

// What may still be added to the pair: at most `clues` more clues, and only in `cells`.
struct Room {
  u64 cells = 0;
  int clues = 0;
};

struct Pass {
  std::array<u8, 81> origins;  // For each cell, where it lies in the user's grid.
  Puzzle grid;
  Places own;        // The same grid, as a set of 81 candidates.
  SplitSet allowed;  // The cells that may hold a clue.
  int most_clues;
  std::vector<u64> inner;       // The unavoidable sets inside the pair, smallest first.
  std::vector<SplitSet> outer;  // The unavoidable sets that have a cell in the last band.
  Room rooms[28][28];           // Indexed by the number of clues in each band of the pair.

  // `band` chooses what comes last: 0 to 2 for a band of `whole`, and 3 to 5 for a stack. `cells`
  // are the cells that may hold a clue, and `sets` are the known unavoidable sets.
  Pass(const Puzzle& whole, Cells cells, int band, int most, const std::vector<Cells>& sets)
      : most_clues(most) {
    std::array<u8, 81> places;
    for (int cell = 0; cell < 81; ++cell) {
      const int row = (cell / 9 + 3 * band + 3) % 9, column = cell % 9;
      origins[cell] = band < 3 ? 9 * row + column : 9 * column + row;
      places[origins[cell]] = cell;
      grid[cell] = whole[origins[cell]];
    }
    const auto turned = [&](Cells from) {
      Cells to = Cells::none();
      while (from) to |= Cells::of(places[from.pop()]);
      return SplitSet::of(to);
    };
    own = Places::of(grid);
    allowed = turned(cells);
    for (const Cells& set : sets) {
      const SplitSet split = turned(set);
      split.last ? outer.push_back(split) : inner.push_back(split.pair);
    }
  }

  // Fills `rooms`, so that neither band of the pair gets more clues than are left for the last
  // band. If a band of the pair gets exactly as many, then the pass that has that band last covers
  // the same puzzles, and only one of the two passes needs to search them. `with_first` and
  // `with_second` say whether this pass takes such ties with the pair's first and second band.
  void share_ties(bool with_first, bool with_second) {
    const auto fits = [&](int first, int second) {
      const int last = most_clues - first - second;
      return first < 28 && second < 28 && first < last + with_first && second < last + with_second;
    };
    for (int first = 27; first >= 0; --first) {
      for (int second = 27; second >= 0; --second) {
        Room& room = rooms[first][second] = {};
        if (fits(first + 1, second)) room = {kOneBand, 1 + rooms[first + 1][second].clues};
        if (!fits(first, second + 1)) continue;
        room.cells |= kOneBand << 27;
        room.clues = std::max(room.clues, 1 + rooms[first][second + 1].clues);
      }
    }
  }

  const Room& room_after(u64 clues) const {
    return rooms[count_bits(clues & kOneBand)][count_bits(clues >> 27)];
  }

  // Returns an unavoidable set that `clues` do not hit, or an empty set if they have only one
  // solution. The set is where a second solution differs from the grid. The solver tries the grid's
  // own digits first, so the set is small.
  SplitSet missed_set(SplitSet clues, WorkCounter& work) const {
    Cells cells = Cells::none();
    const auto is_own = [&](const Board& solved) {
      return !(cells = (solved.places() - own).cells());
    };
    each_solution(Board(clues_at(grid, clues.cells())), work, is_own, &own);
    return SplitSet::of(cells);
  }

  // Returns the puzzle that has these `clues`, in the layout of the user's grid.
  Puzzle puzzle_of(SplitSet clues) const {
    Puzzle puzzle{};
    for (Cells cells = clues.cells(); cells;) {
      const int cell = cells.pop();
      puzzle[origins[cell]] = grid[cell];
    }
    return puzzle;
  }
};

}  // namespace cluehunt::VARIANT
