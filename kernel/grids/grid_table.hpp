// The grids that `GridLister` finds near a puzzle, filed by the set of clues that each contradicts.
//
// For each such set, the table has its grids and the union of their candidates. It is built in
// three stages: `list` stores the grids as they come, `file` sorts their addresses by set, and
// `unite` works out the unions. Any number of threads may share the first stage and the last.
//
// It takes 56 bytes for each grid and 100 for each set of clues. If that would pass its memory
// limit, it stops and says so.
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

// The table for one puzzle at a time. A set of clues is named by its rank in `ranks()`.
class GridTable {
 public:
  explicit GridTable(u64 memory) : memory_(memory) {}

  // Empties the table for another puzzle. It keeps its memory, because fresh pages are slow.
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
    // What earlier puzzles left must not add up to more than the limit.
    if (blocks_.size() > block_limit_ || unions_.capacity() > sets + kHugePage) release();
  }

  // Says whether the table would pass the memory limit. If so, it is incomplete and must not be
  // used.
  bool too_large() const { return too_large_; }

  // From 0 to 1. A branch counts as soon as a thread has taken it.
  double share_listed() const {
    const u32 branches = branches_;
    return branches ? std::min(1.0, double(list_tickets_) / branches) : 0;
  }

  // The first stage: lists this thread's share of the grids into blocks.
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

  // The second stage, for one thread: a counting sort of the grids' addresses by rank. The counts
  // are kept two places along, so that placing the addresses leaves each rank's start at its index.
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

  // The third stage: works out the unions for this thread's share of the ranks.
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
  // The union of the grids that contradict exactly this set of clues.
  const Candidates& candidates(u32 rank) const { return unions_[rank]; }

  // Asks the processor to fetch `candidates(rank)`, which will soon be read.
  void prefetch(u32 rank) const {
    __builtin_prefetch(unions_[rank].words);
    __builtin_prefetch(unions_[rank].words + 11);
  }

  // The addresses of the grids that contradict exactly this set of clues. It is safe to read
  // `kSpareAddresses` past their end.
  static constexpr u32 kSpareAddresses = 8;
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

  // An address is a block's number and a place in it, 16 bits each.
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

  // Estimates whether the grids are too many, since filling gigabytes only to give up would take
  // minutes. A rough estimate that comes near the limit is refined, and a close call is left to the
  // listing itself.
  bool surely_too_many(GridLister& lister) const {
    const double limit = double(block_limit_) * kBlockGrids;
    return lister.estimate(std::clamp(lister.branches() / 16, 4u, 256u)) > limit / 16 &&
           lister.estimate(4096) > 1.5 * limit;
  }

  // Hands a thread an empty block, which is an earlier puzzle's if there is one.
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

  // Works out one union. The grids lie scattered, so each is asked for well before it is read.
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
  std::atomic<u32> branches_ = 0;

  std::mutex mutex_;  // Guards the handing out of blocks.
  std::vector<Buffer<Block>> blocks_;
  u32 used_blocks_ = 0, block_limit_ = 0, grid_count_ = 0;

  Buffer<u32> starts_;     // By rank: where its grids start among the addresses.
  Buffer<u32> addresses_;  // In the order of their ranks.
  Buffer<Candidates> unions_;
};

}  // namespace cluehunt::VARIANT
