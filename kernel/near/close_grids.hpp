// Lists the close grids of a parent puzzle: the grids that contradict at most one of its clues. A
// grid that contradicts none is a solution. A grid that contradicts one clue is a witness of that
// clue, and proves it needed.
//
// A puzzle with 38 clues has about 300 close grids, against over 4,000 grids that contradict two
// clues, and listing the close grids takes about a tenth of the time. `Step` (near/step.hpp) starts
// from the close grids alone.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/grid.hpp"
#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/grid_lister.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

// One grid in two forms: `places` for testing candidates, and `planes` for comparing it with other
// grids.
struct CloseGrid {
  Places places;
  Grid planes;
};

// The close grids of one parent at a time. Clues are named by their cells.
class CloseGrids {
 public:
  // Lists the close grids of `parent`, replacing those of the previous parent. Returns false, and
  // leaves the lists incomplete, if there are more than `most`.
  bool list(const Puzzle& parent, u64 most, WorkCounter& work) {
    reset(parent);
    try {
      std::atomic<u64> tickets = 0;
      GridLister lister(parent, ClueOrder::by_cell(parent), 1, work);
      lister.list(JobShare(tickets), [&](std::span<const ListedGrid> grids) {
        if (grids.size() > most) throw TooManyGrids{};
        most -= grids.size();
        for (const ListedGrid& listed : grids) add(listed.grid, listed.clues);
      });
    } catch (const TooManyGrids&) {
      return false;
    }
    std::stable_sort(clues_.begin(), clues_.end(),
                     [&](u8 a, u8 b) { return witnesses_[a].size() < witnesses_[b].size(); });
    compare();
    return true;
  }

  // Returns the cells of the parent's clues, those with the fewest witnesses first. An added clue
  // is most likely to make those clues spare.
  std::span<const u8> weakest_first() const { return clues_; }
  std::span<const CloseGrid> solutions() const { return solutions_; }
  std::span<const CloseGrid> witnesses(int clue) const { return witnesses_[clue]; }
  // Returns the candidates that lie in at least one witness of `clue`.
  const Places& in_witnesses(int clue) const { return in_witnesses_[clue]; }

  // Returns the number of solutions for which `differences` is available. They are the first ones
  // in `solutions()`.
  int compared() const { return std::min<std::size_t>(solutions_.size(), kMostCompared); }

  // Returns, for each witness of `clue`, the cells in which it differs from solution number
  // `solution`, which must be below `compared()`.
  std::span<const Cells> differences(int clue, int solution) const {
    const std::size_t size = witnesses_[clue].size();
    return std::span(differences_[clue]).subspan(solution * size, size);
  }

 private:
  static constexpr int kMostCompared = 16;

  struct TooManyGrids {};

  void reset(const Puzzle& parent) {
    clues_.clear();
    solutions_.clear();
    for (int cell = 0; cell < 81; ++cell) {
      if (!parent[cell]) continue;
      clues_.push_back(cell);
      witnesses_[cell].clear();
      in_witnesses_[cell] = {};
    }
  }

  // Stores `grid` as a solution, or as a witness of the clue in the bit mask `contradicted`. The
  // lister numbers the clues in the order of their cells, which matches `clues_` until `list` sorts
  // it.
  void add(const Grid& grid, u64 contradicted) {
    const CloseGrid close{Places::of(grid), grid};
    if (!contradicted) return solutions_.push_back(close);
    const int clue = clues_[lowest_bit(contradicted)];
    witnesses_[clue].push_back(close);
    in_witnesses_[clue] |= close.places;
  }

  // Fills `differences_` by comparing every witness with each of the first `compared()` solutions.
  void compare() {
    for (int clue : clues_) {
      differences_[clue].clear();
      for (const CloseGrid& solution : solutions().first(compared())) {
        for (const CloseGrid& witness : witnesses_[clue]) {
          differences_[clue].push_back(witness.planes.difference(solution.planes));
        }
      }
    }
  }

  std::vector<u8> clues_;
  std::vector<Cells> differences_[81];
  std::vector<CloseGrid> solutions_, witnesses_[81];
  Places in_witnesses_[81];
};

}  // namespace cluehunt::VARIANT
