// A list of grids, such as a puzzle's solutions or a clue's witnesses. The bit planes of `kLanes`
// grids are stored side by side, so that one vector step compares a grid with all of them.
//
// Adding clues can make one solution unique only if it differs from every other solution in some
// cell where a clue may be added. `each_distinguishable` finds such solutions. At worst it compares
// every pair, but it drops a solution at the first other solution that matches it in all those
// cells.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/grid.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/candidates.hpp"
#include "simd/lanes.hpp"

namespace cluehunt::VARIANT {

// `kLanes` sets of cells, one in each lane of the vectors.
struct CellLanes {
  Lanes low, high;

  // Returns a mask of the lanes whose sets contain none of `cells`.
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

  // Appends the `count` grids `grid_at(0)`, `grid_at(1)` and so on.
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

  // Calls `take(cells, lanes)` for each group of `kLanes` grids, until `take` returns false. Each
  // lane of `cells` holds the cells where one grid of the group differs from `grid`. `lanes` is a
  // mask of the lanes that are in use, since the last group may not be full.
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

  // Treats the grids as a puzzle's solutions, and `alive` as the candidates that may be added as
  // clues. Calls `take(index, cells)` for each solution that would be the only one left if all its
  // `alive` candidates were added. `cells` holds the cells of those candidates.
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

  // Returns, for each grid of a group, the cells c that are in `sets[d]`, where d is the grid's
  // digit in c. `planes` and `sets` cover either the low or the high word of the cells.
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
    // Similar solutions lie close together in the list, so the search starts at the group that
    // holds solution `index`.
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
