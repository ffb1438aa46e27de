// The last steps of `GridLister`, taken for many small nodes at once.
//
// Once at most 64 templates are left in all its lists, a set of them is one word, so the lists are
// no longer copied, only masked. Such a node has only a few steps below it, and a loop over those
// alone would spend its time on mispredicted branches. So nodes are gathered, and their steps go
// through one queue for each level, in a loop that has no branch on what it finds.
#pragma once

#include "base/bits.hpp"
#include "base/grid.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/partial_grid.hpp"
#include "grids/sieves.hpp"
#include "grids/templates.hpp"

namespace cluehunt::VARIANT {

inline constexpr int kListedDigits = 8;  // The ninth takes the cells that are left.

// A grid, with a bit for each clue that it contradicts.
struct ListedGrid {
  Grid grid;
  u64 clues;
};

// Takes the grids that have been found, some dozens at a time.
using GridSink = std::function<void(std::span<const ListedGrid>)>;

// A node of at most 64 templates.
struct SmallNode {
  static constexpr u32 kMost = 64;

  // One list, as a run of bits. `tops` and `rests` are of this list and those that are chosen
  // after it: the top bit of each, and all their other bits.
  struct Level {
    u64 list, tops, rests;
    const Planes* digit;

    // Says whether `bits` has a template of each of those lists. The addition carries into a list's
    // top bit if any of its other bits is set, so all the lists are tested at once.
    bool each_has_one(u64 bits) const { return ((((bits & rests) + rests) | bits) & tops) == tops; }
  };

  alignas(64) u64 lows[kMost], highs[kMost];
  Level levels[kListedDigits - 1];  // The list that is chosen last is level 0.
};

// Gathers nodes that are alike in their slack and their size, and lists the grids below them.
class Finisher {
 public:
  Finisher(Budget budget, int leftover_digit)
      : budget_(budget), leftover_(Planes::of_digit(leftover_digit)) {}

  // The node to fill in before `add`.
  SmallNode& next_node() { return nodes_[size_]; }

  // Takes that node, which has so many lists. Returns true when it is time to `run`.
  bool add(const PartialGrid& grid, int lists) {
    const SmallNode& node = nodes_[size_++];
    Queue& queue = queues_[lists - 1];
    queue.put(queue.size++, grid, node.levels[lists - 1].list, node);
    return size_ == kNodes;
  }

  // Lists the grids below the nodes, none of which has more slack or more templates than is given.
  template <Slack Most, u32 Width>
  void run(const GridSink& sink) {
    for (int level = kListedDigits - 2; size_ && level >= 0; --level) {
      drain<Most, Width>(level, sink);
    }
    size_ = 0;
  }

 private:
  // A queue is drained once it has `kFull` entries, so all the queues fit the fastest cache.
  static constexpr u32 kNodes = 16, kFull = 48;

  // Partly chosen grids, each with the templates of its next list that are still to be tried.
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

    // Adds its next template to entry `at`, and moves `at` on if that was the entry's last.
    PartialGrid extend(u32& at, int level) {
      const SmallNode& node = *nodes[at];
      const PartialGrid& grid = grids[at];
      const int index = lowest_bit(untried[at]);
      const u64 left = untried[at] &= untried[at] - 1;
      at += left == 0;
      return grid.with({node.lows[index], node.highs[index]}, *node.levels[level].digit);
    }
  };

  // Empties a level's queue into the next. Each step writes its result there, and the queue grows
  // only if every list still has a template.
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

  // Adds the eighth template, and gives the leftover digit the cells that remain. That digit adds
  // no cost: if it misses a clue of its own, another digit has covered it, and if it covers another
  // digit's clue, that digit has missed it.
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

// A finisher for each slack and for three sizes, so that each node gets the cheapest sieve.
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
