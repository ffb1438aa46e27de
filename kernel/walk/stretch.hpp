// A stretch of one walk: it steps on the best waiting puzzle, queues the results, and repeats.
//
// A stretch changes nothing that it is given. It reads the filter of the puzzles that walks have
// stepped on, and hands back its own fingerprints for the coordinator to add. So a stretch that is
// lost blocks no way, and it can run again on any machine. The price is that two stretches which
// run at once do not see each other's steps.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "base/wanted.hpp"
#include "canon/canonicaliser.hpp"
#include "walk/filter.hpp"
#include "walk/node.hpp"
#include "walk/rule.hpp"
#include "walk/step_result.hpp"
#include "walk/tree.hpp"

namespace cluehunt::VARIANT {

// Where a walk stands, apart from its tree.
struct WalkPosition {
  double level;  // An exponential moving average of the heights that it has stepped on.
  std::int64_t steps;
};

// A stretch ends at the first of these limits, though it takes at least one step if it can.
struct StretchLimits {
  double seconds;
  u64 steps;
  u64 nodes;  // For the nodes that it adds and for its finds. The tree is pruned to this too.
};

struct StretchResult {
  StoredTree tree;
  double level;
  std::vector<Node> finds;        // Each once, in the order in which they came.
  std::vector<u64> fingerprints;  // One for each step.
};

// One stretch, on one thread. `Step` is `WalkStep` or `SymmetricStep`.
template <class Step>
class Stretch {
 public:
  // Results that are `to_report` are finds, however low they are and whoever has met them before.
  Stretch(const WalkRule& rule, const Wanted& to_report, const Filter& filter, WalkTree tree,
          WalkPosition position, Step& step)
      : rule_(rule),
        to_report_(to_report),
        filter_(filter),
        tree_(std::move(tree)),
        position_(position),
        step_(step) {}

  // Throws `TooManyResults` if one step's results pass the memory.
  StretchResult run(const StretchLimits& limits) {
    const auto deadline = Clock::now() + std::chrono::duration<double>(limits.seconds);
    const std::size_t most_nodes = tree_.size() + limits.nodes;
    while (const std::optional<u32> best = take_fresh()) {
      step_on(*best);
      const bool is_full = tree_.size() >= most_nodes || finds_.size() >= limits.nodes;
      if (is_full || fingerprints_.size() >= limits.steps || Clock::now() >= deadline) break;
    }
    StoredTree tree = tree_.pruned(limits.nodes, finds_);
    return {std::move(tree), position_.level, std::move(finds_), std::move(fingerprints_)};
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Each step moves the level this part of the way to its own height: a fifth, or a hundredth.
  // Sparse puzzles are slow to step on and easy to improve, so there the level hurries.
  static constexpr double kSparseBelow = 33, kSparseInertia = 5, kDenseInertia = 100;

  // Passes over the waiting puzzles that another walk has stepped on since they were queued.
  std::optional<u32> take_fresh() {
    std::optional<u32> best = tree_.take_best();
    while (best && is_stale(tree_[*best])) best = tree_.take_best();
    return best;
  }

  // A multi at which a walk begins is never stale. Users take those from the campaign's own walks,
  // and a second step on one queues the neighbours that those walks left.
  bool is_stale(const Node& node) const {
    const bool is_first_multi = node.parent == kNoParent && node.born == 0 && node.solutions > 1;
    return !is_first_multi && filter_.has(fingerprint_of(node.key));
  }

  void step_on(u32 number) {
    const Node parent = tree_[number];
    const Wanted to_queue = rule_.from_height(position_.level - rule_.margin);
    for (const Node& child : children_of(parent, number, to_queue)) {
      if (to_report_.has(child.clues, child.solutions)) report(child);
      if (to_queue.has(child.clues, child.solutions)) queue(child);
    }
    fingerprints_.push_back(fingerprint_of(parent.key));
    const double rise = rule_.height(parent.clues, parent.solutions) - position_.level;
    const double inertia = position_.level < kSparseBelow ? kSparseInertia : kDenseInertia;
    position_.level = std::min(position_.level + rise / inertia, rule_.highest_level);
    ++position_.steps;
  }

  // Returns the distinct results in the order of their keys. Of a puzzle that comes several times,
  // it keeps the copy with the most merit, and of those the one that is a twin.
  std::span<const Node> children_of(const Node& parent, u32 number, Wanted wanted) {
    for (int clues = 0; clues <= 81; ++clues) {
      u64& most = wanted.most_solutions[clues];
      most = std::max(most, to_report_.most_solutions[clues]);
    }
    children_.clear();
    for (const StepResult& result : step_.from(parent, wanted)) {
      const Node child = node_of(result, number);
      if (child.key != parent.key) children_.push_back(child);
    }
    std::ranges::sort(children_, [](const Node& a, const Node& b) {
      if (a.key != b.key) return a.key < b.key;
      return a.merit != b.merit ? a.merit > b.merit : a.is_twin > b.is_twin;
    });
    const auto is_same = [](const Node& a, const Node& b) { return a.key == b.key; };
    return {children_.begin(), std::unique(children_.begin(), children_.end(), is_same)};
  }

  Node node_of(const StepResult& result, std::int32_t parent) {
    const Puzzle form = canonicaliser_.subcanon(result.puzzle);
    const u8 clues = count_clues(form);
    double merit = rule_.height(clues, result.solutions) + result.bonus;
    if (std::ranges::max(form) < 9) merit += rule_.digit_bonus;  // The form's digits start at 1.
    return {key_of(form), clues,        result.solutions, result.is_twin,
            parent,       float(merit), position_.steps};
  }

  void report(const Node& node) {
    if (reported_.insert(node.key).second) finds_.push_back(node);
  }

  // A puzzle that is met again is next to ground that the walk has covered, so it loses merit.
  void queue(const Node& node) {
    if (Node* known = tree_.find(node.key)) {
      known->merit -= float(rule_.repeat_penalty);
    } else if (!filter_.has(fingerprint_of(node.key))) {
      tree_.add_waiting(node);
    }
  }

  const WalkRule& rule_;
  const Wanted& to_report_;
  const Filter& filter_;
  WalkTree tree_;
  WalkPosition position_;
  Step& step_;
  Canonicaliser canonicaliser_;
  std::vector<Node> children_, finds_;
  std::set<Key> reported_;
  std::vector<u64> fingerprints_;
};

}  // namespace cluehunt::VARIANT
