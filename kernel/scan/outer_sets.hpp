// One thread's list of the unavoidable sets that reach into the last band. It quickly finds the
// sets that the pair's clues miss, which the last band must then hit.
//
// Each cell of the pair has a bit mask of the sets that contain it. The OR of those masks is cached
// for each prefix of the list of clues. So when only the final clue changes, finding the sets that
// are hit takes a single OR of two masks.
#pragma once

#include "base/bits.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "scan/pass.hpp"

namespace cluehunt::VARIANT {

class OuterSets {
 public:
  static constexpr u32 kMost = 4096;  // The most sets that are kept.

  explicit OuterSets(const std::vector<SplitSet>& sets) : sets_(sets) { sort(); }

  // Adds a new `set`, unless the list is full. The clues of the latest call to `list_missed` must
  // not hit it, because the cached masks are not updated.
  void add(SplitSet set) {
    if (sets_.size() == kMost) return;
    sets_.push_back(set);
    file(sets_.size() - 1);
  }

  // Once enough sets have been added, sorts them again, and may drop the least useful.
  void tidy() {
    if (sets_.size() >= sorted_ + kMost / 16) sort();
  }

  // For each set that the pair's `clues` miss, writes its cells in the last band to `out`. Returns
  // the number of sets written. Returns -1 instead once it has seen more than `left` of them that
  // are disjoint in the last band, since `left` clues cannot hit them all.
  int list_missed(std::span<const u8> clues, int left, u64* out) {
    const Bits& hit = hit_by(clues);
    u64 taken = 0;
    int size = 0;
    for (u32 word = 0; 64 * word < sets_.size(); ++word) {
      for (u64 missed = present_[word] & ~hit[word]; missed; missed &= missed - 1) {
        const u64 cells = out[size++] = lasts_[64 * word + lowest_bit(missed)];
        const bool is_apart = !(cells & taken);
        taken |= is_apart ? cells : 0;
        left -= is_apart;
      }
      if (left < 0) return -1;
    }
    return size;
  }

 private:
  using Bits = std::array<u64, kMost / 64>;  // A bit for each set.

  // Returns the sets that `clues` hit. It reuses the masks for the prefix that `clues` shares with
  // those of the previous call.
  const Bits& hit_by(std::span<const u8> clues) {
    std::size_t depth = 0;
    while (depth < std::min(known_, clues.size()) && path_[depth] == clues[depth]) ++depth;
    for (known_ = clues.size(); depth < known_; ++depth) {
      const Bits &before = hit_[depth], &more = holding_[path_[depth] = clues[depth]];
      Bits& after = hit_[depth + 1];
      for (u32 word = 0; word < kMost / 64; ++word) after[word] = before[word] | more[word];
    }
    return hit_[known_];
  }

  // Keeps the most useful sets, orders them by their number of cells in the last band, and rebuilds
  // the masks. A set is more useful if the pair is likely to miss it and the last band is unlikely
  // to hit it, so the sets with the least `weight` are kept.
  void sort() {
    const auto weight = [](SplitSet set) {
      return count_bits(set.pair) + 2 * count_bits(set.last);
    };
    std::ranges::stable_sort(sets_, {}, weight);
    sets_.resize(sorted_ = std::min<std::size_t>(sets_.size(), kMost * 7 / 8));
    std::ranges::stable_sort(sets_, {}, [](SplitSet set) { return count_bits(set.last); });
    holding_ = {};
    present_ = {};
    known_ = 0;
    for (u32 at = 0; at < sorted_; ++at) file(at);
  }

  // Enters `sets_[at]` into `lasts_`, `present_` and `holding_`.
  void file(u32 at) {
    const u64 bit = u64{1} << at % 64;
    lasts_[at] = sets_[at].last;
    present_[at / 64] |= bit;
    for (u64 cells = sets_[at].pair; cells; cells &= cells - 1) {
      holding_[lowest_bit(cells)][at / 64] |= bit;
    }
  }

  std::vector<SplitSet> sets_;
  // `sorted_` is the number of sets after the last sort. `hit_` is valid up to index `known_`.
  std::size_t sorted_ = 0, known_ = 0;
  alignas(64) std::array<Bits, 54> holding_;  // For each cell of the pair: the sets that hold it.
  alignas(64) std::array<Bits, 55> hit_{};    // `hit_[n]`: the sets that the first n clues hit.
  Bits present_;                              // The bits that stand for a set.
  std::array<u32, kMost> lasts_;              // For each set: its cells in the last band.
  std::array<u8, 54> path_;                   // The clues for which `hit_` was worked out.
};

}  // namespace cluehunt::VARIANT
