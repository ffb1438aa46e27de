// One of the three passes of a scan: the puzzles that have most of their clues in one band.
//
// The grid is turned so that this band is the last. The other two are the pair, and hold at most
// two thirds of the clues. That is so few that it is hard to hit the unavoidable sets inside them.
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

inline constexpr u64 kOneBand = (u64{1} << 27) - 1, kPair = (u64{1} << 54) - 1;

// Some cells, as those in the pair and those in the last band.
struct SplitSet {
  u64 pair, last;

  static SplitSet of(Cells cells) {
    return {cells.low & kPair, cells.low >> 54 | cells.high << 10};
  }
  Cells cells() const { return {pair | last << 54, last >> 10}; }
};

// What may still be added to the pair: a clue in any of these cells, and so many in all.
struct Room {
  u64 cells = 0;
  int clues = 0;
};

struct Pass {
  std::array<u8, 81> origins;  // For each cell, where it lies in the user's grid.
  Puzzle grid;
  Places own;  // The grid, as candidates.
  SplitSet allowed;
  int most_clues;
  std::vector<u64> inner;       // The sets inside the pair, the smallest first.
  std::vector<SplitSet> outer;  // The others.
  Room rooms[28][28];           // By the clues in each band of the pair.

  // `band` counts the stacks from 3.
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

  // Where a band of the pair would have as many clues as the last may, only one of their two passes
  // need search. The flags say whether this one does.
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

  // An unavoidable set that the clues miss, or no cells if they have only one solution. The solver
  // tries the grid's own digits first, so the set is small.
  SplitSet missed_set(SplitSet clues, WorkCounter& work) const {
    Cells cells = Cells::none();
    const auto is_own = [&](const Board& solved) {
      return !(cells = (solved.places() - own).cells());
    };
    each_solution(Board(clues_at(grid, clues.cells())), work, is_own, &own);
    return SplitSet::of(cells);
  }

  // The puzzle with these clues, as it lies in the user's grid.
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
