// One thread's list of the unavoidable sets that lie wholly inside a pass's pair of bands.
//
// The list starts with the pass's own sets, and grows as the solver finds more, up to a fixed size.
#pragma once

#include "base/bits.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "scan/pass.hpp"
#include "scan/set_stack.hpp"

namespace cluehunt::VARIANT {

class InnerSets {
 public:
  explicit InnerSets(const Pass& pass)
      : unhit(pass.room_after(0).clues + 2, kMost), known_(pass.inner) {
    sort();
  }

  bool has_room() const { return known_.size() < kMost; }

  // Adds a new `set`, unless the list is full. The first `depth` clues of the search's current
  // choice must not hit it.
  void add(int depth, u64 set) {
    if (!has_room()) return;
    known_.push_back(set);
    unhit.add(depth, set);
  }

  // Once enough sets have been added, sorts them by size and drops the largest to make room. That
  // rebuilds the list of `unhit` at depth 0, and invalidates its deeper lists.
  void tidy() {
    if (known_.size() >= sorted_ + kMost / 16) sort();
  }

  SetStack unhit;  // For each depth of the search, the sets that the clues so far do not hit.

 private:
  static constexpr u32 kMost = 2048;  // The most sets that are kept.

  void sort() {
    std::ranges::stable_sort(known_, {}, [](u64 set) { return count_bits(set); });
    known_.resize(sorted_ = std::min<std::size_t>(known_.size(), kMost * 7 / 8));
    unhit.start(known_);
  }

  std::vector<u64> known_;
  std::size_t sorted_ = 0;  // The size of `known_` after the last sort.
};

}  // namespace cluehunt::VARIANT
