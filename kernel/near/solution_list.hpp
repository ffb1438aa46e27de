// The solutions of a puzzle, and the test of which of them added clues could single out.
//
// A solution can be singled out only if it differs from every other in some cell where a clue
// may be added. The grids are stored plane by plane, so that one is compared with `kLanes` others
// in a step. At worst every pair is compared, but the test of a solution ends at the first other
// that it cannot be told from.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/grid.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/candidates.hpp"
#include "simd/lanes.hpp"

namespace cluehunt::VARIANT {

// A stack of grids, which grows and shrinks as the walk deletes clues and puts them back.
class SolutionList {
 public:
  u32 size() const { return size_; }
  void truncate(u32 size) { size_ = size; }

  void push(const Grid& grid) {
    if (size_ / kLanes == groups_.size()) groups_.emplace_back();
    Group& group = groups_[size_ / kLanes];
    for (int p = 0; p < 4; ++p) {
      group.low[p][size_ % kLanes] = grid.low[p];
      group.high[p][size_ % kLanes] = grid.high[p];
    }
    ++size_;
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
  struct Group {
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
