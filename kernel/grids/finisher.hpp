// Runs the last levels of `GridLister`'s search, for many small nodes of the search tree at once.
//
// A node has a list of possible templates (placements of one digit) for each digit that is left.
// Once its lists hold at most 64 templates in all, a subset of them fits in one word, so the lists
// are masked instead of copied. Such a node has only a few steps below it, and a loop over those
// few would spend its time on mispredicted branches. So several nodes are collected, and their
// steps go through one queue for each level of the tree, in a loop that does not branch on what it
// finds.
#pragma once

#include "base/bits.hpp"
#include "base/grid.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/partial_grid.hpp"
#include "grids/sieves.hpp"
#include "grids/templates.hpp"

namespace cluehunt::VARIANT {

// The number of digits that have a list of templates. The ninth digit takes the cells that are
// left.
inline constexpr int kListedDigits = 8;

// A grid, and a bit mask of the clues that it contradicts, numbered as in the `ClueOrder`.
struct ListedGrid {
  Grid grid;
  u64 clues;
};

// A callback that receives the grids as they are found, some dozens at a time.
using GridSink = std::function<void(std::span<const ListedGrid>)>;

// A node of the search that has at most 64 templates left. Template i is `lows[i]` and `highs[i]`,
// and bit i of a mask stands for it.
struct SmallNode {
  static constexpr u32 kMost = 64;

  // One digit's list of templates. `list` is its mask, which is a run of adjacent bits. `tops` and
  // `rests` cover this list and all the lists that are chosen from after it: `tops` has the highest
  // bit of each list, and `rests` has all their other bits.
  struct Level {
    u64 list, tops, rests;
    const Planes* digit;

    // Says whether `bits` has at least one template from this list and from each later list. The
    // addition carries into a list's highest bit if any of its other bits is set, so all the lists
    // are tested at once.
    bool each_has_one(u64 bits) const { return ((((bits & rests) + rests) | bits) & tops) == tops; }
  };

  alignas(64) u64 lows[kMost], highs[kMost];
  Level levels[kListedDigits - 1];  // The list that is chosen from last is level 0.
};

// Collects small nodes that have the same `Slack` and a similar number of templates, and lists the
// grids that complete them.
class Finisher {
 public:
  Finisher(Budget budget, int leftover_digit)
      : budget_(budget), leftover_(Planes::of_digit(leftover_digit)) {}

  // Returns the node that the caller must fill in before it calls `add`.
  SmallNode& next_node() { return nodes_[size_]; }

  // Queues the node from `next_node`. `grid` holds the templates chosen so far, and `lists` is the
  // node's number of lists. Returns true if the finisher is now full, and the caller must call
  // `run`.
  bool add(const PartialGrid& grid, int lists) {
    const SmallNode& node = nodes_[size_++];
    Queue& queue = queues_[lists - 1];
    queue.put(queue.size++, grid, node.levels[lists - 1].list, node);
    return size_ == kNodes;
  }

  // Gives `sink` every grid that completes a queued node, and empties the finisher. No node may
  // have more slack than `Most`, or more than `Width` templates.
  template <Slack Most, u32 Width>
  void run(const GridSink& sink) {
    for (int level = kListedDigits - 2; size_ && level >= 0; --level) {
      drain<Most, Width>(level, sink);
    }
    size_ = 0;
  }

 private:
  // A finisher holds up to `kNodes` nodes. A queue is drained once it has `kFull` entries, so that
  // all the queues fit in the L1 cache.
  static constexpr u32 kNodes = 16, kFull = 48;

  // A queue of partial grids. Each entry has its node, and a mask of the templates in its next list
  // that have not been tried yet.
  struct Queue {
    PartialGrid grids[kFull + kNodes];
    u64 untried[kFull + kNodes];
    const SmallNode* nodes[kFull + kNodes];
    u32 size = 0;

    void put(u32 at, const PartialGrid& grid, u64 templates, const SmallNode& node) {
      grids[at] = grid;
      untried[at] = templates;
      nodes[at] = &node;
    }

    // Returns the grid of entry `at` with the entry's next untried template added, and marks that
    // template as tried. Advances `at` if the entry has no untried template left.
    PartialGrid extend(u32& at, int level) {
      const SmallNode& node = *nodes[at];
      const PartialGrid& grid = grids[at];
      const int index = lowest_bit(untried[at]);
      const u64 left = untried[at] &= untried[at] - 1;
      at += left == 0;
      return grid.with({node.lows[index], node.highs[index]}, *node.levels[level].digit);
    }
  };

  // Empties the queue of `level` by trying every template of every entry. Each extended grid is
  // written to the end of the queue of `level - 1`. To avoid a branch, it is always written, but
  // the queue grows to include it only if every remaining list still has a template that fits.
  template <Slack Most, u32 Width>
  [[gnu::noinline]] void drain(int level, const GridSink& sink) {
    if (level == 0) return hand_over(sink);
    Queue &from = queues_[level], &to = queues_[level - 1];
    const Budget budget = budget_;
    for (u32 at = 0, size = std::exchange(from.size, 0); at < size;) {
      u32 end = to.size;
      while (at < size && end < kFull) {
        const SmallNode& node = *from.nodes[at];
        const PartialGrid grid = from.extend(at, level);
        const Sieve<Most> sieve(grid.chosen, budget);
        const u64 fits = sieve.template fitting<Width>(node.lows, node.highs);
        const SmallNode::Level& next = node.levels[level - 1];
        to.put(end, grid, fits & next.list, node);
        end += next.each_has_one(fits);
      }
      if ((to.size = end) >= kFull) drain<Most, Width>(level - 1, sink);
    }
  }

  // Empties the queue of level 0 into `sink`. Each grid gets its eighth template, and the leftover
  // digit fills the remaining cells. That digit contradicts no further clue, so it needs no test.
  // If it misses one of its own clues, another digit's template has covered that clue. If it covers
  // another digit's clue, that digit's template has missed the clue. Either way the clue is already
  // counted.
  [[gnu::noinline]] void hand_over(const GridSink& sink) {
    Queue& from = queues_[0];
    ListedGrid grids[2 * kFull];
    for (u32 at = 0, size = std::exchange(from.size, 0); at < size;) {
      u32 count = 0;
      while (at < size && count < std::size(grids)) {
        const PartialGrid grid = from.extend(at, 0);
        grids[count++] = {grid.filled_with(leftover_), grid.chosen.clues()};
      }
      sink({grids, count});
    }
  }

  Budget budget_;
  Planes leftover_;
  u32 size_ = 0;
  SmallNode nodes_[kNodes];
  Queue queues_[kListedDigits - 1];
};

// Nine finishers, one for each `Slack` and each of three sizes (up to 16, 32 or 64 templates), so
// that every node is tested with the cheapest `Sieve` that suits it.
class Finishers {
 public:
  Finishers(Budget budget, int leftover_digit) {
    all_.reserve(kKinds);
    for (int kind = 0; kind < kKinds; ++kind) all_.emplace_back(budget, leftover_digit);
  }

  static int kind_of(Slack slack, u32 size) { return 3 * slack + (size > 16) + (size > 32); }
  Finisher& operator[](int kind) { return all_[kind]; }

  void run(int kind, const GridSink& sink) { (all_[kind].*kRuns[kind])(sink); }

  void run_all(const GridSink& sink) {
    for (int kind = 0; kind < kKinds; ++kind) run(kind, sink);
  }

 private:
  static constexpr int kKinds = 9;
  static constexpr void (Finisher::* kRuns[kKinds])(const GridSink&) = {
      &Finisher::run<kNoSlack, 16>,  &Finisher::run<kNoSlack, 32>,  &Finisher::run<kNoSlack, 64>,
      &Finisher::run<kOneClue, 16>,  &Finisher::run<kOneClue, 32>,  &Finisher::run<kOneClue, 64>,
      &Finisher::run<kAnySlack, 16>, &Finisher::run<kAnySlack, 32>, &Finisher::run<kAnySlack, 64>};

  std::vector<Finisher> all_;
};

}  // namespace cluehunt::VARIANT
