// A table of the grids that `GridLister` finds near a puzzle, indexed by the set of clues that each
// grid contradicts.
//
// For each set of clues, the table holds its grids and the union of their candidates. It is built
// in three stages: `list` stores the grids as they come, `file` sorts their addresses by set, and
// `unite` computes the unions. Any number of threads may share the first stage and the last.
//
// The table takes 56 bytes for each grid and 100 for each set of clues. If that would exceed its
// memory limit, the listing stops and `too_large` returns true.
#pragma once

#include "base/buffer.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/grid.hpp"
#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/candidates.hpp"
#include "grids/clue_order.hpp"
#include "grids/clue_set_ranks.hpp"
#include "grids/grid_lister.hpp"

namespace cluehunt::VARIANT {

// The table for one puzzle at a time. A set of clues is named by its rank, which is the index that
// `ranks()` gives it. The constructor's `memory` is the limit in bytes.
class GridTable {
 public:
  explicit GridTable(u64 memory) : memory_(memory) {}

  // Empties the table, and prepares it for the grids that contradict at most `budget` clues of
  // `puzzle`. The memory is reused where possible, because touching fresh pages is slow.
  void reset(const Puzzle& puzzle, const ClueOrder& order, int budget) {
    puzzle_ = puzzle;
    order_ = order;
    budget_ = budget;
    used_blocks_ = list_tickets_ = unite_tickets_ = 0;
    branches_ = 0;
    const double sets = ClueSetRanks::count(count_clues(puzzle), budget);
    const double left = double(memory_) - sets * kBytesPerSet;
    too_large_ = left < kBytesPerBlock || sets >= std::numeric_limits<u32>::max();
    if (too_large_) return;
    ranks_.reset(count_clues(puzzle), budget);
    block_limit_ = std::min(left / kBytesPerBlock, double{kMostBlocks});
    // The buffers of earlier puzzles are kept only if they could not take the total noticeably over
    // the memory limit.
    const double spare_bytes = (unions_.capacity() - sets) * kBytesPerSet;
    if (blocks_.size() > block_limit_ || spare_bytes > kHugePage + memory_ / 64.0) release();
  }

  // Says whether the table would exceed the memory limit. If so, it is incomplete and must not be
  // used.
  bool too_large() const { return too_large_; }

  // Returns the progress of `list`, from 0 to 1. A top-level branch of the listing counts as done
  // as soon as a thread has claimed it.
  double share_listed() const {
    const u32 branches = branches_;
    return branches ? std::min(1.0, double(list_tickets_) / branches) : 0;
  }

  // Runs the first stage: lists this thread's share of the grids, and stores them in blocks.
  void list(WorkCounter& work) {
    if (too_large_) return;
    try {
      GridLister lister(puzzle_, order_, budget_, work);
      if (surely_too_many(lister)) throw OutOfBlocks{};
      branches_ = lister.branches();
      Block* block = nullptr;
      lister.list(JobShare(list_tickets_), [&](std::span<const ListedGrid> grids) {
        work.add(1 + grids.size() / 8);
        if (!block || block->size + grids.size() > kBlockGrids) block = next_block();
        u32 at = std::exchange(block->size, block->size + grids.size());
        for (const ListedGrid& listed : grids) {
          block->grids[at] = listed.grid;
          block->ranks[at++] = ranks_.of(listed.clues);
        }
      });
    } catch (const OutOfBlocks&) {
      too_large_ = true;
    }
  }

  // Runs the second stage, on one thread only: a counting sort of the grids' addresses by rank. The
  // count for rank r is kept in `starts_[r + 2]`. After the prefix sum, `starts_[r + 1]` is the
  // position at which to write that rank, and after the writing, `starts_[r]` is where rank r
  // starts.
  void file(WorkCounter& work) {
    starts_.reserve(ranks_.size() + 2);
    unions_.reserve(ranks_.size());
    std::fill_n(starts_.data(), ranks_.size() + 2, 0);
    each_address(work, [&](u32 rank, u32) { ++starts_[rank + 2]; });
    for (u32 rank = 0; rank < ranks_.size(); ++rank) starts_[rank + 2] += starts_[rank + 1];
    grid_count_ = starts_[ranks_.size() + 1];
    addresses_.reserve(grid_count_ + kSpareAddresses);
    each_address(work, [&](u32 rank, u32 address) { addresses_[starts_[rank + 1]++] = address; });
  }

  // Runs the third stage: computes the unions of candidates for this thread's share of the ranks.
  void unite(WorkCounter& work) {
    constexpr u32 kRanksPerJob = 4096;
    JobShare jobs(unite_tickets_);
    for (u64 first = 0; first < ranks_.size(); first += kRanksPerJob) {
      if (!jobs.claim_next()) continue;
      const u32 last = std::min<u64>(first + kRanksPerJob, ranks_.size());
      for (u32 rank = first; rank < last; ++rank) unite(rank, work);
    }
  }

  u32 grid_count() const { return grid_count_; }
  const ClueOrder& order() const { return order_; }
  const ClueSetRanks& ranks() const { return ranks_; }
  // Returns the union of the candidates of the grids that contradict exactly the set of clues
  // `rank`.
  const Candidates& candidates(u32 rank) const { return unions_[rank]; }

  // Asks the processor to fetch `candidates(rank)`, which will soon be read.
  void prefetch(u32 rank) const {
    __builtin_prefetch(unions_[rank].words);
    __builtin_prefetch(unions_[rank].words + 11);
  }

  // It is safe to read this many entries past the end of a span that `addresses` returns.
  static constexpr u32 kSpareAddresses = 8;
  // Returns the addresses of the grids that contradict exactly the set of clues `rank`. Pass an
  // address to `grid` to read it.
  std::span<const u32> addresses(u32 rank) const {
    return {addresses_.data() + starts_[rank], addresses_.data() + starts_[rank + 1]};
  }

  const Grid& grid(u32 address) const { return blocks_[address >> 16][0].grids[address & 0xffff]; }

  void prefetch_grid(u32 address) const {
    __builtin_prefetch(grid(address).low);
    __builtin_prefetch(grid(address).high + 3);
  }

 private:
  // Thrown within `list` when the grids do not fit the memory limit.
  struct OutOfBlocks {};

  // A grid's address has the number of its block in the high 16 bits, and its index within that
  // block in the low 16 bits.
  static constexpr u32 kMostBlocks = 1 << 16;
  static constexpr u32 kBlockGrids = kHugePage / (sizeof(Grid) + sizeof(u32)) - 1;
  static constexpr double kBytesPerBlock = kHugePage + kBlockGrids * sizeof(u32);
  static constexpr double kBytesPerSet = sizeof(Candidates) + sizeof(u32);

  // One huge page of grids, with the rank of each. Only one thread fills it.
  struct Block {
    Grid grids[kBlockGrids];
    u32 ranks[kBlockGrids];
    u32 size;
  };

  // Says whether the grids are estimated to be well over the memory limit, since filling gigabytes
  // only to give up would take minutes. If a rough estimate exceeds a sixteenth of the limit, a
  // better estimate is made, and that must exceed 1.5 times the limit. In closer cases the listing
  // runs, and stops if it runs out of blocks.
  bool surely_too_many(GridLister& lister) const {
    const double limit = double(block_limit_) * kBlockGrids;
    return lister.estimate(std::clamp(lister.branches() / 16, 4u, 256u)) > limit / 16 &&
           lister.estimate(4096) > 1.5 * limit;
  }

  // Returns an empty block for the calling thread to fill, reusing a block from an earlier puzzle
  // if it can. Throws `OutOfBlocks` at the memory limit.
  Block* next_block() {
    const std::lock_guard lock(mutex_);
    if (used_blocks_ == block_limit_) throw OutOfBlocks{};
    if (used_blocks_ == blocks_.size()) {
      Buffer<Block> block;
      block.reserve(1);
      blocks_.push_back(std::move(block));
    }
    Block* block = blocks_[used_blocks_++].data();
    block->size = 0;
    return block;
  }

  // Calls `take(rank, address)` for every grid.
  template <class Take>
  void each_address(WorkCounter& work, Take&& take) const {
    for (u32 number = 0; number < used_blocks_; ++number) {
      const Block& block = blocks_[number][0];
      work.add(block.size / 64);
      for (u32 at = 0; at < block.size; ++at) take(block.ranks[at], number << 16 | at);
    }
  }

  // Computes the union of candidates for `rank`. The grids are scattered in memory, so each is
  // prefetched `kAhead` grids before it is read.
  void unite(u32 rank, WorkCounter& work) {
    constexpr u32 kAhead = 24;
    Candidates all{};
    for (u32 at = starts_[rank]; at < starts_[rank + 1]; ++at) {
      prefetch_grid(addresses_[std::min(at + kAhead, grid_count_ - 1)]);
      all.add(grid(addresses_[at]));
    }
    work.add();
    unions_[rank] = all;
  }

  void release() {
    blocks_.clear();
    starts_.release();
    addresses_.release();
    unions_.release();
  }

  u64 memory_;
  Puzzle puzzle_{};
  ClueOrder order_;
  int budget_ = 0;
  ClueSetRanks ranks_;
  std::atomic<bool> too_large_ = false;
  std::atomic<u64> list_tickets_ = 0, unite_tickets_ = 0;  // For the stages' `JobShare`s.
  std::atomic<u32> branches_ = 0;  // The number of jobs in `list`, or 0 until that is known.

  std::mutex mutex_;  // Guards the handing out of blocks.
  std::vector<Buffer<Block>> blocks_;
  u32 used_blocks_ = 0, block_limit_ = 0, grid_count_ = 0;

  Buffer<u32> starts_;     // For each rank, where its grids start in `addresses_`.
  Buffer<u32> addresses_;  // The addresses of all the grids, sorted by rank.
  Buffer<Candidates> unions_;
};

}  // namespace cluehunt::VARIANT
