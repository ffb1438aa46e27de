// Runs a stretch, which is one batch of a walk's steps. A walk is a best-first search: each step
// takes the waiting puzzle with the most merit, lists its neighbours, and queues the good ones.
//
// A stretch changes none of its inputs. It only reads the filter of the puzzles that walks have
// stepped on, and returns its own fingerprints for the coordinating thread to add. So if a
// stretch's result is lost, none of its puzzles is wrongly marked as visited, and it can run again
// on any machine. The price is that two stretches which run at once do not see each other's steps.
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

// The state of a walk, apart from its tree. The height of a puzzle is its number of clues, less a
// penalty for having several solutions.
struct WalkPosition {
  double level;  // An exponential moving average of the heights of the puzzles stepped on.
  std::int64_t steps;
};

// A stretch ends as soon as it reaches any of these limits, but takes at least one step if it can.
struct StretchLimits {
  double seconds;
  u64 steps;
  // Limits the nodes that the stretch adds to the tree, and separately its finds. The tree is also
  // pruned to about this size at the end.
  u64 nodes;
};

struct StretchResult {
  StoredTree tree;
  double level;
  std::vector<Node> finds;        // Without duplicates, in the order found.
  std::vector<u64> fingerprints;  // Of each puzzle that the stretch stepped on.
};

// One stretch, on one thread. `Step` is `WalkStep` or `SymmetricStep`.
template <class Step>
class Stretch {
 public:
  // Every result that `to_report` accepts becomes a find, even if it is too low to be queued or a
  // walk has met it before.
  Stretch(const WalkRule& rule, const Wanted& to_report, const Filter& filter, WalkTree tree,
          WalkPosition position, Step& step)
      : rule_(rule),
        to_report_(to_report),
        filter_(filter),
        tree_(std::move(tree)),
        position_(position),
        step_(step) {}

  // Takes steps until one of the `limits` is reached or no puzzle is waiting. Throws
  // `TooManyResults` if the results of one step exceed the memory limit.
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

  // Each step moves the level 1 / inertia of the way towards the height of the puzzle stepped on.
  // Sparse puzzles are slow to step on and easy to improve, so below a level of `kSparseBelow` the
  // inertia is small, and the level rises quickly.
  static constexpr double kSparseBelow = 33, kSparseInertia = 5, kDenseInertia = 100;

  // Takes the best waiting node from the queue, and returns its number. It skips puzzles that
  // another walk has stepped on since they were queued.
  std::optional<u32> take_fresh() {
    std::optional<u32> best = tree_.take_best();
    while (best && is_stale(tree_[*best])) best = tree_.take_best();
    return best;
  }

  // Says whether `node` should be skipped because a walk has already stepped on it. A starting
  // puzzle with several solutions is never skipped. Users pick such seeds from the campaign's own
  // walks, and stepping on one again queues the neighbours that those walks left unexplored.
  bool is_stale(const Node& node) const {
    const bool is_first_multi = node.parent == kNoParent && node.born == 0 && node.solutions > 1;
    return !is_first_multi && filter_.has(fingerprint_of(node.key));
  }

  // Lists the neighbours of node `number`, reports or queues each as it deserves, and updates the
  // level.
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

  // Steps from `parent`, which is node `number`, and returns the results that `wanted` or
  // `to_report_` accepts, sorted by key. Of duplicates it keeps the copy with the most merit, and
  // in a tie the copy that was found as a twin.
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

  // Returns the node for `result`, in canonical form and with its merit.
  Node node_of(const StepResult& result, std::int32_t parent) {
    const Puzzle form = canonicaliser_.subcanon(result.puzzle);
    const u8 clues = count_clues(form);
    double merit = rule_.height(clues, result.solutions) + result.bonus;
    // The canonical form numbers its digits from 1, so it has no 9 if a digit is missing.
    if (std::ranges::max(form) < 9) merit += rule_.digit_bonus;
    return {key_of(form), clues,        result.solutions, result.is_twin,
            parent,       float(merit), position_.steps};
  }

  void report(const Node& node) {
    if (reported_.insert(node.key).second) finds_.push_back(node);
  }

  // Queues `node`, unless a walk has stepped on it. If the tree already has the puzzle, the puzzle
  // loses merit instead: meeting it again shows that it borders on ground that the walk has
  // covered.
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
