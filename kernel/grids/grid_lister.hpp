// Lists the grids that contradict at most `budget` of a puzzle's clues. A grid that contradicts
// exactly `budget` clues is left out unless one of those clues is weak (grids/clue_order.hpp).
//
// A grid is nine disjoint templates, each of which places one digit (grids/templates.hpp). We list
// each digit's templates that fit the budget, and branch on the digit with the shortest list. For
// each of its templates, we filter the other lists down to the templates that are disjoint from it
// and still within the budget, and recurse. The digit with the fewest clues needs no list, because
// it takes the cells left over. Once 64 templates or fewer are left, a `Finisher` takes over.
//
// The lists are short, so a separate loop for each would spend most of its time on mispredicted
// branches. Instead, each step is one loop over all of a node's lists, and its length is the same
// for every template tried there. A puzzle with 39 clues has about 2 million such grids at a budget
// of 5, and listing them is the largest part of searching its neighbourhood.
#pragma once

#include "base/bits.hpp"
#include "base/buffer.hpp"
#include "base/cancellation.hpp"
#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/clue_order.hpp"
#include "grids/finisher.hpp"
#include "grids/partial_grid.hpp"
#include "grids/sieves.hpp"
#include "grids/templates.hpp"
#include "simd/lanes.hpp"

namespace cluehunt::VARIANT {

// The lister for one puzzle and budget. Threads that share a listing each make their own.
class GridLister {
 public:
  // `puzzle` must have at most `kMostListedClues` clues, and `budget` must be at least 1.
  GridLister(const Puzzle& puzzle, const ClueOrder& order, int budget, WorkCounter& work)
      : budget_{budget, ((u64{1} << order.weak) - 1) << kHighCells},
        work_(work),
        finishers_(budget_, rarest_digit(puzzle)) {
    const TemplateMaker maker(puzzle, order);
    std::vector<Template> all;
    for (int digit = 0, leftover = rarest_digit(puzzle); digit < 9; ++digit) {
      planes_[digit] = Planes::of_digit(digit);
      if (digit == leftover) continue;
      maker.each(digit, budget, [&](Template bits) {
        if (budget_.allows(bits)) all.push_back(bits);
      });
      root_.digits[root_.count] = planes_ + digit;
      root_.bounds[++root_.count] = all.size();
    }
    root_.sort();
    make_room(all.size());
    for (u32 at = 0; at < all.size(); ++at) lows_[at] = all[at].low, highs_[at] = all[at].high;
  }

  // Gives `sink` this thread's share of the grids.
  void list(JobShare jobs, const GridSink& sink) {
    for (u32 index = root_.first_choice(); index < root_.end_of_choices(); ++index) {
      if (jobs.claim_next()) descend(root_, index, index + 1, sink);
    }
    finishers_.run_all(sink);
  }

  // Returns the number of branches at the root, which is the length of the shortest list of
  // templates. Each branch is one job of `list`.
  u32 branches() const { return root_.choices(); }

  // Estimates the number of grids, without bias, from `paths` random paths down the search tree
  // (Knuth, 1975).
  double estimate(u32 paths) {
    std::minstd_rand random;
    double total = 0;
    for (u32 path = 0; path < paths && branches(); ++path) {
      double weight = 1;
      Node node = root_;
      for (Choice choice; weight && node.count > 1;) {
        weight *= node.choices();
        if (!choose(node, node.first_choice() + random() % node.choices(), choice)) weight = 0;
        if (weight) node = child_of(node, choice);
      }
      total += weight * node.choices();
    }
    return total / paths;
  }

 private:
  static constexpr u32 kRun = 32;  // Templates are tested in runs of this many.

  // A node of the search tree: the templates chosen so far, and a list of possible templates for
  // each of the `count` digits that are left. The lists lie one after another in `lows_` and
  // `highs_`, from index `begin` on.
  struct Node {
    PartialGrid grid{};
    int count = 0;
    u32 begin = 0;
    u32 bounds[kListedDigits + 1] = {};  // Each list's offset from `begin`, and then the end.
    const Planes* digits[kListedDigits] = {};
    int order[kListedDigits] = {};  // The indices of the lists, shortest list first.

    u32 size() const { return bounds[count]; }
    u32 first_choice() const { return begin + bounds[order[0]]; }
    u32 end_of_choices() const { return begin + bounds[order[0] + 1]; }
    u32 choices() const { return end_of_choices() - first_choice(); }

    // Fills `order`. Each list's position is found by counting the lists that sort before it, which
    // needs no unpredictable branch.
    void sort() {
      u32 keys[kListedDigits];
      for (int i = 0; i < kListedDigits; ++i) {
        keys[i] = i < count ? (bounds[i + 1] - bounds[i]) << 3 | i : ~0u;
      }
      for (int i = 0; i < count; ++i) {
        int place = 0;
        for (u32 key : keys) place += key < keys[i];
        order[place] = i;
      }
    }
  };

  // The result of choosing one template at a node. The indices of the templates that still fit are
  // in `kept_`.
  struct Choice {
    PartialGrid grid;
    Slack slack;
    u32 bounds[kListedDigits + 1];  // Where each list starts in `kept_`, and then the end.
  };

  // For one run of `kRun` templates, `bits` is a mask of those that fit, and `before` is the number
  // that fit in all the earlier runs.
  struct Marks {
    u32 bits, before;
  };

  static int rarest_digit(const Puzzle& puzzle) {
    int clues[10] = {};
    for (u8 digit : puzzle) ++clues[digit];
    return int(std::min_element(clues + 1, clues + 10) - clues) - 1;
  }

  // Allocates the buffers for a root with `templates` templates. The loops read and write whole
  // runs of templates, so every buffer has spare room past its end.
  void make_room(std::size_t templates) {
    const std::size_t room = templates + 2 * SmallNode::kMost;
    kept_.reserve(room);
    std::fill_n(kept_.data(), SmallNode::kMost, 0);
    marks_.reserve(room / kRun);
    lows_.reserve(kListedDigits * room);
    highs_.reserve(kListedDigits * room);
  }

  // Lists the grids below `node` that use one of the templates at the indices from `first` up to,
  // but not including, `end`. These must belong to the node's shortest list.
  void descend(const Node& node, u32 first, u32 end, const GridSink& sink) {
    work_.add((end - first) * (1 + node.size() / 1024));
    Choice choice;
    for (u32 index = first; index < end; ++index) {
      if (!choose(node, index, choice)) continue;
      if (choice.bounds[node.count] <= SmallNode::kMost) {
        hand_on(node, choice, sink);
      } else {
        const Node child = child_of(node, choice);
        descend(child, child.first_choice(), child.end_of_choices(), sink);
      }
    }
  }

  // Chooses the template at `index`, in the node's shortest list, and stores what is left of the
  // lists in `choice` and `kept_`. Returns false if some other digit is left with no template.
  [[gnu::always_inline]] bool choose(const Node& node, u32 index, Choice& choice) {
    const Template bits{lows_[index], highs_[index]}, chosen = node.grid.chosen | bits;
    switch (choice.slack = budget_.slack(chosen)) {
      case kNoSlack:
        mark<kNoSlack>(node, chosen);
        break;
      case kOneClue:
        mark<kOneClue>(node, chosen);
        break;
      default:
        mark<kAnySlack>(node, chosen);
    }
    u32 empty = choice.bounds[0] = 0;  // A bit for each list in which no template fits.
    for (int i = 0, last = 0; i < node.count; ++i) {
      const u32 bound = node.bounds[i + 1];
      const Marks marks = marks_[bound / kRun];
      const int end = marks.before + count_bits(marks.bits & ((1u << bound % kRun) - 1));
      empty |= u32{end == last} << i;
      choice.bounds[i + 1] = last = end;
    }
    if (empty & ~(1u << node.order[0])) return false;
    choice.grid = node.grid.with(bits, *node.digits[node.order[0]]);
    const Marks* marks = marks_.data();
    u32* const kept = kept_.data();
    for (u32 at = node.begin, end = at + node.size(); at < end; at += kRun, ++marks) {
      write_indices(kept + marks->before, at, marks->bits);
    }
    return true;
  }

  // Tests all the node's templates against `chosen`, and records in `marks_` which of them fit.
  template <Slack Most>
  void mark(const Node& node, Template chosen) {
    const Sieve<Most> sieve(chosen, budget_);
    const u64 *lows = lows_.data() + node.begin, *highs = highs_.data() + node.begin;
    Marks* marks = marks_.data();
    for (u32 at = 0, size = node.size(), count = 0; at <= size; at += kRun) {
      const u32 bits = sieve.template fitting<kRun>(lows + at, highs + at);
      *marks++ = {bits, count};
      count += count_bits(bits);
    }
  }

  // Returns the child of `node` that `choice` leads to. The templates that still fit are copied
  // into `lows_` and `highs_` just after those of `node`, except for the list that was chosen from.
  Node child_of(const Node& node, const Choice& choice) {
    Node child{choice.grid};
    child.begin = (node.begin + node.size() + 7) & ~7u;  // On a cache line.
    u64 *const lows = lows_.data(), *const highs = highs_.data();
    for (int i = 0; i < node.count; ++i) {
      if (i == node.order[0]) continue;
      child.digits[child.count] = node.digits[i];
      child.bounds[child.count + 1] = child.size() + choice.bounds[i + 1] - choice.bounds[i];
      ++child.count;
    }
    // `kept_` may also hold templates of the list that was chosen from, and the copy skips those.
    const u32 gap = choice.bounds[node.order[0]], skipped = choice.bounds[node.order[0] + 1] - gap;
    const u32* const kept = kept_.data();
    for (u32 at = 0, size = child.size(); at < size; ++at) {
      const u32 from = kept[at < gap ? at : at + skipped];
      lows[child.begin + at] = lows[from], highs[child.begin + at] = highs[from];
    }
    child.sort();
    return child;
  }

  // Passes the templates that still fit, at most 64, to a `Finisher`, and runs the finisher if it
  // is then full. The finisher chooses from the lists in the order `node.order`, without sorting
  // again.
  [[gnu::always_inline]] void hand_on(const Node& node, const Choice& choice,
                                      const GridSink& sink) {
    const u32 size = choice.bounds[node.count];
    const int kind = Finishers::kind_of(choice.slack, size), lists = node.count - 1;
    SmallNode& small = finishers_[kind].next_node();
    const u64 *const lows = lows_.data(), *const highs = highs_.data();
    const u32* const kept = kept_.data();
    for (u32 first = 0; first < size; first += 16) {
#pragma GCC unroll 16
      for (u32 at = first; at < first + 16; ++at) {
        small.lows[at] = lows[kept[at]], small.highs[at] = highs[kept[at]];
      }
    }
    u64 tops = 0, all = 0;
    for (int level = 0; level < lists; ++level) {
      const int i = node.order[lists - level];
      const u64 top = u64{1} << (choice.bounds[i + 1] - 1);
      const u64 list = top + top - (u64{1} << choice.bounds[i]);
      tops |= top, all |= list;
      small.levels[level] = {list, tops, all ^ tops, node.digits[i]};
    }
    if (finishers_[kind].add(choice.grid, lists)) finishers_.run(kind, sink);
  }

  Budget budget_;
  WorkCounter& work_;
  Finishers finishers_;
  Planes planes_[9];          // By digit.
  Buffer<u64> lows_, highs_;  // A stack: the templates of every node from the root down.
  Buffer<u32> kept_;          // The stack indices of the templates that fit the latest choice.
  Buffer<Marks> marks_;
  Node root_;
};

}  // namespace cluehunt::VARIANT
