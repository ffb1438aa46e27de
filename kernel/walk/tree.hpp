// One walk's puzzles during a stretch: a tree in which each node knows its parent, and a priority
// queue of the nodes that are waiting to be stepped on.
//
// The priority is a node's merit, which can only fall while it waits. So the queue is updated
// lazily: each entry keeps the merit that its node had when it was queued, and a node that reaches
// the front with less merit than that is queued again. The queue and the hash index of the nodes
// are rebuilt for each stretch, which takes about a millisecond.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"
#include "walk/filter.hpp"
#include "walk/node.hpp"

namespace cluehunt::VARIANT {

// A walk's nodes between two stretches. `stepped` lists the numbers of the nodes that are no longer
// waiting, and every other node is waiting.
struct StoredTree {
  std::vector<Node> nodes;
  std::vector<std::int32_t> stepped;
};

class WalkTree {
 public:
  // Each node's parent must come before that node in `nodes`.
  WalkTree(std::span<const Node> nodes, std::span<const std::int32_t> stepped)
      : nodes_(nodes.begin(), nodes.end()), is_waiting_(nodes.size(), true) {
    for (std::int32_t number : stepped) is_waiting_[number] = false;
    for (u32 number = 0; number < nodes_.size(); ++number) {
      if (is_waiting_[number]) enqueue(number);
    }
    build_index();
  }

  std::size_t size() const { return nodes_.size(); }
  Node& operator[](u32 number) { return nodes_[number]; }

  // Returns the node that has this key, or null.
  Node* find(const Key& key) {
    const u32 number = slot_of(key);
    return number == kFree ? nullptr : &nodes_[number];
  }

  void add_waiting(const Node& node) {
    slot_of(node.key) = nodes_.size();
    nodes_.push_back(node);
    is_waiting_.push_back(true);
    enqueue(nodes_.size() - 1);
    if (2 * nodes_.size() > index_.size()) build_index();
  }

  // Removes the waiting node with the most merit from the queue, and returns its number, or nothing
  // if the queue is empty. In a tie, it takes the node that was added to the tree last.
  std::optional<u32> take_best() {
    while (!queue_.empty()) {
      const auto [merit, number] = queue_.top();
      queue_.pop();
      if (merit <= nodes_[number].merit) {
        is_waiting_[number] = false;
        return number;
      }
      enqueue(number);
    }
    return std::nullopt;
  }

  // Returns a tree of the best waiting nodes and their ancestors, up to about `most` nodes in all,
  // in their original order. The ancestors of the single best node do not count towards `most`, or
  // a long chain of them would crowd out every other node. The ancestors of the `finds` are kept
  // too, and each find's `parent` is renumbered for the new tree. This takes nodes from the queue,
  // so the `WalkTree` cannot be used afterwards.
  StoredTree pruned(std::size_t most, std::span<Node> finds) {
    std::vector<u8> is_kept(nodes_.size());
    const std::vector<u8> was_waiting = is_waiting_;
    std::optional<u32> best = take_best();
    if (best) keep_lineage(nodes_[*best].parent, is_kept);
    for (std::size_t kept = 0; best && kept < most; best = take_best()) {
      kept += keep_lineage(*best, is_kept);
    }
    for (const Node& find : finds) keep_lineage(find.parent, is_kept);

    StoredTree tree;
    tree.nodes.reserve(std::ranges::count(is_kept, true));
    std::vector<std::int32_t> numbers(nodes_.size());
    for (u32 old = 0; old < nodes_.size(); ++old) {
      if (!is_kept[old]) continue;
      numbers[old] = tree.nodes.size();
      if (!was_waiting[old]) tree.stepped.push_back(numbers[old]);
      Node& node = tree.nodes.emplace_back(nodes_[old]);
      if (node.parent != kNoParent) node.parent = numbers[node.parent];
    }
    for (Node& find : finds) find.parent = numbers[find.parent];
    return tree;
  }

 private:
  static constexpr u32 kFree = ~0u;

  void enqueue(u32 number) { queue_.push({float{nodes_[number].merit}, number}); }

  // Marks node `number` and its ancestors in `is_kept`, and returns how many were newly marked.
  std::size_t keep_lineage(std::int32_t number, std::vector<u8>& is_kept) const {
    std::size_t count = 0;
    for (; number != kNoParent && !is_kept[number]; number = nodes_[number].parent, ++count) {
      is_kept[number] = true;
    }
    return count;
  }

  // Rebuilds the index, a hash table of node numbers with linear probing that is at most half full.
  void build_index() {
    index_.assign(std::bit_ceil(2 * nodes_.size() + 1), kFree);
    for (u32 number = 0; number < nodes_.size(); ++number) slot_of(nodes_[number].key) = number;
  }

  u32& slot_of(const Key& key) {
    for (u64 at = fingerprint_of(key);; ++at) {
      u32& slot = index_[at & (index_.size() - 1)];
      if (slot == kFree || nodes_[slot].key == key) return slot;
    }
  }

  std::vector<Node> nodes_;
  std::vector<u8> is_waiting_;
  std::priority_queue<std::pair<float, u32>> queue_;
  std::vector<u32> index_;
};

}  // namespace cluehunt::VARIANT
