// The unavoidable sets that reach into the last band, and which of them the pair's clues miss.
//
// Each cell of the pair has a bit for each set that it lies in. The union of those bits is kept for
// each depth, so a choice of clues that differs from the last in one costs one pass over them.
#pragma once

#include "base/bits.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "scan/pass.hpp"

namespace cluehunt::VARIANT {

class OuterSets {
 public:
  static constexpr u32 kMost = 4096;

  explicit OuterSets(const std::vector<SplitSet>& sets) : sets_(sets) { sort(); }

  // The present clues of the pair must miss it.
  void add(SplitSet set) {
    if (sets_.size() == kMost) return;
    sets_.push_back(set);
    file(sets_.size() - 1);
  }

  // Sorts what has been added, if that is much. It may drop the sets that are the least use.
  void tidy() {
    if (sets_.size() >= sorted_ + kMost / 16) sort();
  }

  // Writes the last band's cells of each set that the clues miss, and returns how many there are.
  // It returns -1 as soon as over `left` of them are apart.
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
  using Bits = std::array<u64, kMost / 64>;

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

  // A set is of more use if the pair is likely to miss it, and the last band unlikely to hit it.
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

  void file(u32 at) {
    const u64 bit = u64{1} << at % 64;
    lasts_[at] = sets_[at].last;
    present_[at / 64] |= bit;
    for (u64 cells = sets_[at].pair; cells; cells &= cells - 1) {
      holding_[lowest_bit(cells)][at / 64] |= bit;
    }
  }

  std::vector<SplitSet> sets_;
  std::size_t sorted_ = 0, known_ = 0;  // `known_` is the depth down to which `hit_` holds.
  alignas(64) std::array<Bits, 54> holding_;
  alignas(64) std::array<Bits, 55> hit_{};
  Bits present_;
  std::array<u32, kMost> lasts_;
  std::array<u8, 54> path_;
};

}  // namespace cluehunt::VARIANT
