// The grids that contradict at most one clue of a parent: its solutions, and its clues' witnesses.
//
// A 38 has about 300 of them, against over 4,000 that contradict two clues, and listing them takes
// about a tenth of the time. The step (near/step.hpp) starts from these alone.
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

// One grid in both forms: `places` to test candidates against, and `planes` to compare with others.
struct CloseGrid {
  Places places;
  Grid planes;
};

// The close grids of one parent at a time. Clues are named by their cells.
class CloseGrids {
 public:
  // Lists the grids of another parent. Returns false if there are more than `most`.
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

  // The parent's clues. Those with the fewest witnesses come first: they are most easily spared.
  std::span<const u8> weakest_first() const { return clues_; }
  std::span<const CloseGrid> solutions() const { return solutions_; }
  std::span<const CloseGrid> witnesses(int clue) const { return witnesses_[clue]; }
  // The candidates that lie in some witness of the clue.
  const Places& in_witnesses(int clue) const { return in_witnesses_[clue]; }

  // How many of the solutions, from the first, the witnesses have been compared with.
  int compared() const { return std::min<std::size_t>(solutions_.size(), kMostCompared); }

  // For each witness of the clue: the cells in which it differs from that solution.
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

  // The lister numbers the clues in the order of their cells, as `clues_` has them until sorted.
  void add(const Grid& grid, u64 contradicted) {
    const CloseGrid close{Places::of(grid), grid};
    if (!contradicted) return solutions_.push_back(close);
    const int clue = clues_[lowest_bit(contradicted)];
    witnesses_[clue].push_back(close);
    in_witnesses_[clue] |= close.places;
  }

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
