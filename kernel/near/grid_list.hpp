// A list of grids, such as a puzzle's solutions or a clue's witnesses. They are stored plane by
// plane, so that a grid is compared with `kLanes` of them in a step.
//
// Added clues can single out a solution only if it differs from every other in some cell where a
// clue may be added. At worst every pair is compared, but the test of a solution ends at the first
// other that it cannot be told from.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/grid.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/candidates.hpp"
#include "simd/lanes.hpp"

namespace cluehunt::VARIANT {

// A set of cells in each lane.
struct CellLanes {
  Lanes low, high;

  // A mask of the lanes that have none of these cells.
  u32 missing(Cells cells) const { return zero_lanes((low & cells.low) | (high & cells.high)); }

  Cells operator[](int lane) const {
    u64 lows[kLanes], highs[kLanes];
    store(lows, low);
    store(highs, high);
    return {lows[lane], highs[lane]};
  }
};

// A stack of grids, which grows and shrinks as the search deletes clues and puts them back.
class GridList {
 public:
  u32 size() const { return size_; }
  void truncate(u32 size) { size_ = size; }

  // Adds `grid_at(0)`, `grid_at(1)` and so on.
  void append(u32 count, auto&& grid_at) {
    const u32 first = std::exchange(size_, size_ + count);
    if (size_ > groups_.size() * kLanes) groups_.resize(size_ / kLanes + 1);
    Group* const groups = groups_.data();
    for (u32 at = 0; at < count; ++at) {
      const Grid grid = grid_at(at);
      Group& group = groups[(first + at) / kLanes];
      for (int p = 0; p < 4; ++p) {
        group.low[p][(first + at) % kLanes] = grid.low[p];
        group.high[p][(first + at) % kLanes] = grid.high[p];
      }
    }
  }

  Grid operator[](u32 index) const {
    const Group& group = groups_[index / kLanes];
    Grid grid;
    for (int p = 0; p < 4; ++p) {
      grid.low[p] = group.low[p][index % kLanes];
      grid.high[p] = group.high[p][index % kLanes];
    }
    return grid;
  }

  // Calls `take(cells, lanes)` for each group of grids, with the cells where each differs from
  // `grid`, and a mask of the lanes that hold one. It stops if that returns false.
  template <class Take>
  void each_difference(const Grid& grid, Take&& take) const {
    for (u32 first = 0; first < size_; first += kLanes) {
      const Group& group = groups_[first / kLanes];
      CellLanes cells{};
      for (int p = 0; p < 4; ++p) {
        cells.low |= load(group.low[p]) ^ grid.low[p];
        cells.high |= load(group.high[p]) ^ u64 { grid.high[p] };
      }
      if (!take(cells, first_lanes(size_ - first))) return;
    }
  }

  // Calls `take(index, cells)` for each solution that the `alive` candidates can tell from all the
  // others. `cells` are those in which that solution's digit is alive.
  template <class Take>
  void each_distinguishable(const Candidates& alive, WorkCounter& work, Take&& take) const {
    Lanes low[9], high[9];
    for (int digit = 0; digit < 9; ++digit) {
      low[digit] = splat(alive.cells_of(digit).low);
      high[digit] = splat(alive.cells_of(digit).high);
    }
    for (u32 first = 0; first < size_; first += kLanes) {
      const Group& group = groups_[first / kLanes];
      u64 lows[kLanes], highs[kLanes];
      store(lows, by_digit(group.low, low));
      store(highs, by_digit(group.high, high));
      work.add(1 + size_ / 128);
      for (u32 lane = 0; lane < kLanes && first + lane < size_; ++lane) {
        const Cells cells{lows[lane], highs[lane]};
        if (stands_out(first + lane, cells)) take(first + lane, cells);
      }
    }
  }

 private:
  // The planes of `kLanes` grids, with one grid in each lane.
  struct alignas(64) Group {
    u64 low[4][kLanes], high[4][kLanes];
  };

  // Takes each bit from `yes` where `condition` has it set, and from `no` elsewhere.
  static Lanes select(Lanes condition, Lanes yes, Lanes no) {
    return no ^ (condition & (yes ^ no));
  }

  // For each grid of a group: the cells that are in `sets[d]`, where d is the grid's digit there.
  static Lanes by_digit(const u64 (&planes)[4][kLanes], const Lanes (&sets)[9]) {
    const Lanes ones = load(planes[0]), twos = load(planes[1]), fours = load(planes[2]);
    const Lanes lower =
        select(twos, select(ones, sets[3], sets[2]), select(ones, sets[1], sets[0]));
    const Lanes upper =
        select(twos, select(ones, sets[7], sets[6]), select(ones, sets[5], sets[4]));
    return select(load(planes[3]), sets[8], select(fours, upper, lower));
  }

  // Says whether solution `index` differs from every other solution somewhere in `cells`.
  bool stands_out(u32 index, Cells cells) const {
    const u32 own = index / kLanes, lane = index % kLanes, groups = (size_ + kLanes - 1) / kLanes;
    Lanes low[4], high[4];
    for (int p = 0; p < 4; ++p) {
      low[p] = splat(groups_[own].low[p][lane]);
      high[p] = splat(groups_[own].high[p][lane]);
    }
    // Similar solutions lie close together, so the search starts at its own group.
    u32 others = ~(1u << lane), at = own;
    do {
      Lanes lows{}, highs{};
      for (int p = 0; p < 4; ++p) {
        lows |= load(groups_[at].low[p]) ^ low[p];
        highs |= load(groups_[at].high[p]) ^ high[p];
      }
      const u32 alike = zero_lanes((lows & cells.low) | (highs & cells.high));
      if (alike & others & first_lanes(size_ - at * kLanes)) return false;
      others = ~0u;
      at = at ? at - 1 : groups - 1;
    } while (at != own);
    return true;
  }

  std::vector<Group> groups_;
  u32 size_ = 0;
};

}  // namespace cluehunt::VARIANT
