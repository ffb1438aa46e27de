// The unavoidable sets inside a pass's pair of bands, as one thread comes to know them.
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

  // The clues down to `depth` must miss it.
  void add(int depth, u64 set) {
    if (!has_room()) return;
    known_.push_back(set);
    unhit.add(depth, set);
  }

  // Sorts what has been added, if that is much, and drops the largest sets. Only the first list
  // holds afterwards.
  void tidy() {
    if (known_.size() >= sorted_ + kMost / 16) sort();
  }

  SetStack unhit;

 private:
  static constexpr u32 kMost = 2048;

  void sort() {
    std::ranges::stable_sort(known_, {}, [](u64 set) { return count_bits(set); });
    known_.resize(sorted_ = std::min<std::size_t>(known_.size(), kMost * 7 / 8));
    unhit.start(known_);
  }

  std::vector<u64> known_;
  std::size_t sorted_ = 0;
};

}  // namespace cluehunt::VARIANT
