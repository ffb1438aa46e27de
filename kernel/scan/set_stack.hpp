// The unavoidable sets that a growing choice of clues has yet to hit: one list for each depth.
//
// A set is one word, with a bit for each cell. The lists keep the order of the first, which has the
// small sets in front, so a look at a list's start tells most of what there is to know.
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

  // Ends a list after so many sets.
  void close(int depth, u32 size) {
    sizes_[depth] = size;
    for (u32 at = 0; at < kPadding; at += kLanes) store(list(depth) + size + at, splat(kEvery));
  }

  // Adds a set that the clues down to `depth` do not hit, to every list that has room.
  void add(int depth, u64 set) {
    for (; depth >= 0; --depth) {
      if (sizes_[depth] + 2 * kPadding >= stride_) continue;
      list(depth)[sizes_[depth]] = set;
      close(depth, sizes_[depth] + 1);
    }
  }

  // Makes the next list, of the sets that the `clues` do not hit.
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

  // The `live` cells of a set that has few, from a list that is not empty. There are none if the
  // sets are seen to need more than `left` clues.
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

  // The `live` cells that hit all the sets which the `clue` does not.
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
  // Each list is followed by so many sets of every cell, which any clue hits.
  static constexpr u32 kPadding = kLanes == 1 ? 4 : 4 * kLanes;

  u32 stride_;
  std::vector<u64> words_;
  std::vector<u32> sizes_;
};

}  // namespace cluehunt::VARIANT
