// The unavoidable sets that a growing choice of clues has yet to hit: one list for each depth of
// the search, where the depth is the number of clues chosen.
//
// A set is a 64-bit mask of cells. Each list is a filtered copy of the list before it, and the list
// at depth 0 has the small sets in front. So the first few sets of any list are usually enough to
// choose a set to branch on, or to show that too many clues are needed.
#pragma once

#include "base/bits.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "simd/lanes.hpp"

namespace cluehunt::VARIANT {

class SetStack {
 public:
  SetStack(int depths, u32 capacity)
      : stride_(capacity + 2 * kPadding), words_(depths * stride_), sizes_(depths) {}

  u32 size(int depth) const { return sizes_[depth]; }
  u64* list(int depth) { return &words_[depth * stride_]; }

  void start(std::span<const u64> sets) {
    std::ranges::copy(sets, list(0));
    close(0, sets.size());
  }

  // Records that the list at `depth` has `size` sets, and writes the padding after them.
  void close(int depth, u32 size) {
    sizes_[depth] = size;
    for (u32 at = 0; at < kPadding; at += kLanes) store(list(depth) + size + at, splat(kEvery));
  }

  // Appends `set` to each list from 0 to `depth` that has room. The first `depth` clues must not
  // hit it.
  void add(int depth, u64 set) {
    for (; depth >= 0; --depth) {
      if (sizes_[depth] + 2 * kPadding >= stride_) continue;
      list(depth)[sizes_[depth]] = set;
      close(depth, sizes_[depth] + 1);
    }
  }

  // Builds the list at `depth` + 1 from the sets at `depth` that `clues` do not hit.
  void descend(int depth, u64 clues) {
    const u64* from = list(depth);
    u64* to = list(depth + 1);
    u32 kept = 0;
    for (u32 at = 0, size = sizes_[depth]; at < size; at += kLanes) {
      const Lanes sets = load(from + at);
      kept += store_picked(to + kept, sets, zero_lanes(sets & splat(clues)));
    }
    close(depth + 1, kept);
  }

  // Chooses a set to branch on. Of the first `looks` sets at `depth`, it takes the set with the
  // fewest `live` cells, and returns those cells. Returns 0 if it sees more than `left` sets whose
  // live cells are disjoint, since `left` clues cannot hit them all. The list must not be empty.
  u64 narrowest(int depth, u64 live, int left, u32 looks) {
    const u64* sets = list(depth);
    u64 least = kEvery, taken = 0;
    int apart = 0;
    for (u32 at = 0, size = std::min(sizes_[depth], looks); at < size; ++at) {
      const u64 cells = sets[at] & live;
      const bool is_apart = !(cells & taken);
      least = std::min(least, u64(count_bits(cells)) << kCellBits | cells);
      taken |= is_apart ? cells : 0;
      apart += is_apart;
    }
    return apart > left ? 0 : least & live;
  }

  // Returns the `live` cells that lie in every set at `depth` that `clue` does not hit. One more
  // clue in any of them would leave no set unhit. `clue` is a bit mask, and may be 0.
  u64 finishers(int depth, u64 clue, u64 live) {
    const u64* from = list(depth);
    for (u32 at = 0, size = sizes_[depth]; at < size && live; at += kPadding) {
      Lanes common = splat(live);
      for (u32 step = 0; step < kPadding; step += kLanes) {
        const Lanes sets = load(from + at + step);
        common &= (sets & splat(clue)) == 0 ? sets : splat(kEvery);
      }
      live = common_bits(common);
    }
    return live;
  }

 private:
  static constexpr int kCellBits = 54;
  static constexpr u64 kEvery = ~u64{0};
  // Each list is followed by this many `kEvery` sets, so that vector loops can read past its end.
  // Such a set holds every cell, so any clue hits it.
  static constexpr u32 kPadding = kLanes == 1 ? 4 : 4 * kLanes;

  u32 stride_;
  std::vector<u64> words_;
  std::vector<u32> sizes_;
};

}  // namespace cluehunt::VARIANT
