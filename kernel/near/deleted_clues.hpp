// A set R of deleted clues, with what the table says of the puzzle that is left.
//
// Its solutions are filed under the subsets of R, and the witnesses of a kept clue under those
// subsets with the clue added. R grows and shrinks as a stack, in the order of the clues, and a new
// member brings only the subsets that hold it. The table is far larger than any cache, so what is
// not sure to be needed is read only when it is asked for.
#pragma once

#include "base/buffer.hpp"
#include "base/grid.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/candidates.hpp"
#include "grids/clue_set_ranks.hpp"
#include "grids/grid_table.hpp"
#include "grids/templates.hpp"
#include "near/grid_list.hpp"

namespace cluehunt::VARIANT {

// The set for one thread. Clues are named by their numbers in the table's order.
class DeletedClues {
 public:
  // R will have up to `most` clues.
  DeletedClues(const GridTable& table, int most)
      : table_(table), clues_(table.order().size), most_(most) {
    subsets_.resize(std::size_t{1} << most);
    unions_.reserve(std::size_t(most + 1) * clues_);
    for (int clue = 0; clue < clues_; ++clue) {
      subsets_[0].rank_with[clue] = table_.ranks().of(u64{1} << clue);
      unions_[clue] = table_.candidates(subsets_[0].rank_with[clue]);
    }
    gather(solutions_, 0, [](const Subset& subset) { return subset.rank; });
  }

  int size() const { return size_; }
  bool has(int clue) const { return members_ >> clue & 1; }

  // The table has every witness of the clues before this one, and may lack some of the others'.
  int known() const {
    const int weak = table_.order().weak;
    return size_ == most_ && !(members_ & ((u64{1} << weak) - 1)) ? weak : clues_;
  }

  const GridList& solutions() const { return solutions_; }

  // Adds a clue with a higher number than the others.
  void push(int clue) {
    solutions_before_[size_] = solutions_.size();
    add_subsets(clue);
    members_ |= u64{1} << clue;
    gathered_ = 0;
    const std::size_t half = std::size_t{1} << size_++;
    // The unions of the largest sets are far apart and not in any cache: ask for them well ahead.
    for (int other = 0, end = known(); other < end; ++other) {
      if (!has(other)) table_.prefetch(subsets().back().rank_with[other]);
    }
    gather(solutions_, half, [](const Subset& subset) { return subset.rank; });
    for (int other = 0; size_ < most_ && other < clues_; ++other) {
      if (!has(other)) unions_[size_ * clues_ + other] = with_new_witnesses(other);
    }
  }

  void pop() {
    solutions_.truncate(solutions_before_[--size_]);
    members_ ^= std::bit_floor(members_);
    gathered_ = 0;
  }

  // Keeps the candidates that lie in some witness of each kept clue that is `known`.
  void keep_in_witnesses(Candidates& candidates) const {
    const bool is_stored = size_ < most_ || size_ == 0;
    for (int clue = 0, end = known(); clue < end; ++clue) {
      if (has(clue)) continue;
      candidates &= is_stored ? unions_[size_ * clues_ + clue] : with_new_witnesses(clue);
    }
  }

  // The witnesses of a kept clue. They are gathered once for each R.
  const GridList& witnesses(int clue) {
    if (!(gathered_ >> clue & 1)) {
      gathered_ |= u64{1} << clue;
      witnesses_[clue].truncate(0);
      gather(witnesses_[clue], 0, [&](const Subset& subset) { return subset.rank_with[clue]; });
    }
    return witnesses_[clue];
  }

  // Says whether some witness of a kept clue passes the test. It reads no more than it must.
  bool any_witness(int clue, auto&& test) const {
    for (const Subset& subset : subsets()) {
      for (u32 address : table_.addresses(subset.rank_with[clue])) {
        if (test(table_.grid(address))) return true;
      }
    }
    return false;
  }

 private:
  // A subset of R, with its rank in the table. Bit i of its index in `subsets_` says whether it
  // holds the i-th clue of R.
  struct Subset {
    u32 rank = 0;
    int size = 0;
    u32 rank_with[kMostListedClues + 1];  // For each kept clue: the rank with that clue added.
  };

  std::span<const Subset> subsets() const { return {subsets_.data(), std::size_t{1} << size_}; }

  // Adds the subsets that hold R's new clue. That has a higher number than the rest of R, so each
  // rank follows from that of the subset without it.
  void add_subsets(int added) {
    const ClueSetRanks& ranks = table_.ranks();
    const std::size_t half = std::size_t{1} << size_;
    for (std::size_t index = 0; index < half; ++index) {
      const Subset& __restrict old = subsets_[index];
      Subset& __restrict subset = subsets_[half + index];
      const int size = subset.size = old.size + 1;
      subset.rank = old.rank_with[added];
      const u32 grown = ranks.first_of_size(size + 1) - ranks.first_of_size(size);
      const u32 as_last = grown + ranks.weight(size + 1, added), before = grown + subset.rank;
      u32 made[kMostListedClues + 1];
      for (int clue = 0; clue <= kMostListedClues; ++clue) {
        const u32 earlier = old.rank_with[clue] + as_last;
        const u32 later = before + ranks.weight(size + 1, clue);
        made[clue] = clue < added ? earlier : later;
      }
      std::ranges::copy(made, subset.rank_with);
    }
  }

  // The candidates of a kept clue's witnesses: those before R's last clue, and those it brings.
  Candidates with_new_witnesses(int clue) const {
    Candidates all = unions_[(size_ - 1) * clues_ + clue];
    for (const Subset& subset : subsets().subspan(subsets().size() / 2)) {
      all |= table_.candidates(subset.rank_with[clue]);
    }
    return all;
  }

  // Appends the grids of one rank for each subset from `first` on. Their addresses are collected
  // first, so that the grids can be fetched side by side.
  void gather(GridList& grids, std::size_t first, auto&& rank_of) {
    constexpr u32 kAtOnce = GridTable::kSpareAddresses;
    u32 count = 0;
    for (const Subset& subset : subsets().subspan(first)) {
      count += table_.addresses(rank_of(subset)).size();
    }
    addresses_.reserve(count + kAtOnce);
    u32* out = addresses_.data();
    for (const Subset& subset : subsets().subspan(first)) {
      const std::span<const u32> some = table_.addresses(rank_of(subset));
      for (u32 at = 0; at <= some.size(); at += kAtOnce) {
        std::memcpy(out + at, some.data() + at, kAtOnce * sizeof(u32));
      }
      out += some.size();
    }
    for (u32 at = 0; at < count; ++at) table_.prefetch_grid(addresses_[at]);
    grids.append(count, [&](u32 at) -> const Grid& { return table_.grid(addresses_[at]); });
  }

  const GridTable& table_;
  int clues_, most_;
  int size_ = 0;
  u64 members_ = 0;  // A bit for each clue of R.

  std::vector<Subset> subsets_;
  Buffer<Candidates> unions_;  // By size of R and kept clue: the candidates of its witnesses.
  GridList solutions_;
  u32 solutions_before_[kMostListedClues];  // For each clue of R: how many there were before it.
  GridList witnesses_[kMostListedClues];
  u64 gathered_ = 0;  // A bit for each clue whose `witnesses_` are those of the present R.
  Buffer<u32> addresses_;
};

}  // namespace cluehunt::VARIANT
