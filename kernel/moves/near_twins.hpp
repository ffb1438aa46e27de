// Lists a puzzle's near twins. A twin refills the clue cells while the solution stays the same in
// the blank cells. A near twin does the same, except that one blank cell changes its digit too.
//
// Take the solution's digits in the blank cells as a puzzle of their own. Its solutions give the
// twins. The grids that contradict exactly one of its clues give the near twins, and `GridLister`
// lists those. A near twin has its source's pattern but different solutions, so it is a cheap way
// to land far from the source.
//
// Hardly any near twin is irreducible. Its spare clue is nearly always a changed clue that was also
// spare in a twin or in an earlier near twin. Such clues are tested first, so most near twins are
// rejected by one run of the solver.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/grid.hpp"
#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/clue_order.hpp"
#include "grids/grid_lister.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/solver.hpp"
#include "solve/verdict.hpp"

namespace cluehunt::VARIANT {

// The near twins of one puzzle. The puzzle must be solvable, with few enough solutions to list. If
// it has several, the near twins are made from the lexicographically least.
class NearTwins {
 public:
  // `suspects` are clues that are likely to be spare, and so are tested first. They affect only the
  // speed.
  NearTwins(const Puzzle& puzzle, const Places& suspects, WorkCounter& work)
      : cells_(clue_cells(puzzle)), suspects_(suspects), work_(work) {
    solution_.fill(9);
    each_solution(Board(puzzle), work, [&](const Board& solved) {
      solution_ = std::min(solution_, solved.grid());
      return true;
    });
    own_ = Places::of(puzzle);
    blank_ = Board(puzzle).places() - own_;
  }

  // Calls `take(near twin)` for each irreducible near twin that changes at most `most_changed`
  // clues. It finds none if the puzzle has under 34 clues, which leaves more blank cells than
  // `GridLister` can take as clues, or if it has more than `limit` twins and near twins in all.
  template <class Take>
  void each(int most_changed, u64 limit, Take&& take) {
    for (const Grid& grid : list(most_changed, limit)) {
      if (!changed_clues_are_needed(grid)) continue;
      const Puzzle near_twin = clues_at(grid.puzzle(), cells_);
      if (finder_.all_needed(near_twin, work_)) take(near_twin);
    }
  }

 private:
  struct TooManyGrids {};

  // Returns the grids that differ from `solution_` in exactly one blank cell and in at most
  // `most_changed` clue cells. Returns none in the two cases that `each` describes.
  std::vector<Grid> list(int most_changed, u64 limit) {
    const Puzzle rest = clues_at(solution_, Cells::all() - cells_);
    if (count_clues(rest) > kMostListedClues) return {};
    const Grid solution = Grid::of(solution_);
    std::vector<Grid> grids;
    u64 listed = 0;
    const auto keep = [&](std::span<const ListedGrid> some) {
      if ((listed += some.size()) > limit) throw TooManyGrids{};
      for (const ListedGrid& one : some) {
        const int changed = (one.grid.difference(solution) & cells_).size();
        if (one.clues && changed <= most_changed) grids.push_back(one.grid);
      }
    };
    try {
      std::atomic<u64> tickets = 0;
      GridLister(rest, ClueOrder::by_cell(rest), 1, work_).list(JobShare(tickets), keep);
    } catch (const TooManyGrids&) {
      return {};
    }
    return grids;
  }

  // Says whether the near twin that `grid` gives needs each clue that differs from the puzzle's.
  // The suspects are tested first, and a clue that proves spare becomes a suspect.
  bool changed_clues_are_needed(const Grid& grid) {
    const Places clues = Places::of(grid) - blank_;
    const Board board(clues | blank_);
    for (Places left = clues - own_; left;) {
      const int clue = (left & suspects_ ? left & suspects_ : left).next();
      Board witnesses = board;
      witnesses.contradict(Places::cell_of(clue));
      if (!count_solutions(witnesses, 1, work_)) {
        suspects_.insert(clue);
        return false;
      }
      left.erase(clue);
    }
    return true;
  }

  Cells cells_;  // The cells that hold clues.
  Puzzle solution_;
  Places own_, blank_;  // The puzzle's clues, and every candidate of its blank cells.
  Places suspects_;
  SpareClueFinder finder_;
  WorkCounter& work_;
};

}  // namespace cluehunt::VARIANT
