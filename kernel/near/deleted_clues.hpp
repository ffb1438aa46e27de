// Tracks a set R of clues that are deleted from a parent puzzle, and reads from the `GridTable` the
// solutions and witnesses of the puzzle that is left. A witness of a kept clue is a grid that
// contradicts that clue and no other kept clue, and so proves it needed.
//
// The table indexes grids by the set of clues that they contradict. So the solutions are under the
// subsets of R, and the witnesses of a kept clue are under those subsets with that clue added. R
// grows and shrinks as a stack, in increasing order of clue number, and pushing a clue adds only
// the subsets that contain it. The table is far larger than any cache, so data that may not be
// needed is read only on demand.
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

// One thread's set R of deleted clues. Clues are named by their numbers in the table's `ClueOrder`.
class DeletedClues {
 public:
  // Starts with no clue deleted. At most `most` clues will be deleted at a time.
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

  // Returns a number n such that the table has every witness of the clues numbered below n. That
  // covers all the clues, unless `most_` clues are deleted and none of them is weak. Then it covers
  // only the weak clues (grids/weak_clues.hpp).
  int known() const {
    const int weak = table_.order().weak;
    return size_ == most_ && !(members_ & ((u64{1} << weak) - 1)) ? weak : clues_;
  }

  const GridList& solutions() const { return solutions_; }

  // Deletes `clue`, whose number must be higher than that of every clue deleted so far.
  void push(int clue) {
    solutions_before_[size_] = solutions_.size();
    add_subsets(clue);
    members_ |= u64{1} << clue;
    gathered_ = 0;
    const std::size_t half = std::size_t{1} << size_++;
    // Prefetch the table's entry for all the deleted clues plus each kept clue. These entries are
    // scattered and not in any cache, so they must be requested well before they are read.
    for (int other = 0, end = known(); other < end; ++other) {
      if (!has(other)) table_.prefetch(subsets().back().rank_with[other]);
    }
    gather(solutions_, half, [](const Subset& subset) { return subset.rank; });
    for (int other = 0; size_ < most_ && other < clues_; ++other) {
      if (!has(other)) unions_[size_ * clues_ + other] = with_new_witnesses(other);
    }
  }

  // Puts back the clue that was deleted last.
  void pop() {
    solutions_.truncate(solutions_before_[--size_]);
    members_ ^= std::bit_floor(members_);
    gathered_ = 0;
  }

  // Narrows `candidates` to those that lie in at least one witness of every kept clue whose number
  // is below `known()`.
  void keep_in_witnesses(Candidates& candidates) const {
    const bool is_stored = size_ < most_ || size_ == 0;
    for (int clue = 0, end = known(); clue < end; ++clue) {
      if (has(clue)) continue;
      candidates &= is_stored ? unions_[size_ * clues_ + clue] : with_new_witnesses(clue);
    }
  }

  // Returns the table's witnesses of the kept clue `clue`. They are gathered on the first call, and
  // cached until the set of deleted clues changes.
  const GridList& witnesses(int clue) {
    if (!(gathered_ >> clue & 1)) {
      gathered_ |= u64{1} << clue;
      witnesses_[clue].truncate(0);
      gather(witnesses_[clue], 0, [&](const Subset& subset) { return subset.rank_with[clue]; });
    }
    return witnesses_[clue];
  }

  // Says whether `test(grid)` is true for any of the table's witnesses of the kept clue `clue`. It
  // reads the witnesses straight from the table, and stops at the first that passes.
  bool any_witness(int clue, auto&& test) const {
    for (const Subset& subset : subsets()) {
      for (u32 address : table_.addresses(subset.rank_with[clue])) {
        if (test(table_.grid(address))) return true;
      }
    }
    return false;
  }

 private:
  // A subset of the deleted clues, with its rank, which is its index in the table. Bit i of the
  // subset's index in `subsets_` says whether it holds the i-th deleted clue.
  struct Subset {
    u32 rank = 0;
    int size = 0;
    u32 rank_with[kMostListedClues + 1];  // For each kept clue: the rank with that clue added.
  };

  std::span<const Subset> subsets() const { return {subsets_.data(), std::size_t{1} << size_}; }

  // Appends to `subsets_` the subsets that contain the newly deleted clue `added`. Its number is
  // higher than that of every other deleted clue, so each new rank can be computed from a rank of
  // the same subset without it.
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

  // Returns every candidate (a digit in a cell) that occurs in some witness of the kept clue
  // `clue`. A witness is a grid that contradicts `clue` and no other kept clue. The result starts
  // from the union that was stored before the latest deletion, and adds the witnesses that
  // contradict the latest deleted clue.
  Candidates with_new_witnesses(int clue) const {
    Candidates all = unions_[(size_ - 1) * clues_ + clue];
    for (const Subset& subset : subsets().subspan(subsets().size() / 2)) {
      all |= table_.candidates(subset.rank_with[clue]);
    }
    return all;
  }

  // Appends to `grids` the table's grids of rank `rank_of(subset)`, for each subset from index
  // `first` on. All the addresses are collected first, so that the grids can be prefetched
  // together.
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
  u64 members_ = 0;  // A bit for each deleted clue.

  std::vector<Subset> subsets_;
  // Entry `size * clues_ + clue` is the union of the candidates in the witnesses of `clue`, when
  // only the first `size` of the deleted clues are deleted.
  Buffer<Candidates> unions_;
  GridList solutions_;
  // For each deletion on the stack, the number of solutions before it was made.
  u32 solutions_before_[kMostListedClues];
  GridList witnesses_[kMostListedClues];
  u64 gathered_ = 0;  // A bit for each clue whose list in `witnesses_` is up to date.
  Buffer<u32> addresses_;
};

}  // namespace cluehunt::VARIANT
