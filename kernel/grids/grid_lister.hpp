// Lists every grid that contradicts at most `budget` of a puzzle's clues. Of those that contradict
// so many, it leaves out the ones that contradict no weak clue (grids/clue_order.hpp).
//
// A grid is nine disjoint templates, one for each digit. We list each digit's templates that fit
// the budget, and take the digit with the shortest list. For each of its templates, we keep from
// the other lists what is disjoint from it and still within budget, and repeat. The digit with the
// fewest clues needs no list: it takes the cells left over. Once 64 templates or fewer are left, a
// `Finisher` takes over.
//
// The lists are short, and most of the time would go to mispredicted branches. So each step is one
// loop over all the lists, whose length is the same for every template tried. A 39 has about 2
// million such grids at a budget of 5, and listing them is the largest part of a search round it.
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
  // The puzzle has at most `kMostListedClues` clues, and the budget is at least 1.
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

  // The number of templates in the shortest list. Each is one job of `list`.
  u32 branches() const { return root_.choices(); }

  // Estimates the number of grids, without bias, from random paths down the tree (Knuth, 1975).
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
  static constexpr u32 kRun = 32;  // How many templates are sieved at a time.

  // A step of the search: the templates chosen so far, and a list for each digit that is left. The
  // lists lie side by side in `lows_` and `highs_`, from `begin` on.
  struct Node {
    PartialGrid grid{};
    int count = 0;
    u32 begin = 0;
    u32 bounds[kListedDigits + 1] = {};  // Where each list starts, after `begin`; then the end.
    const Planes* digits[kListedDigits] = {};
    int order[kListedDigits] = {};  // The numbers of the lists, the shortest first.

    u32 size() const { return bounds[count]; }
    u32 first_choice() const { return begin + bounds[order[0]]; }
    u32 end_of_choices() const { return begin + bounds[order[0] + 1]; }
    u32 choices() const { return end_of_choices() - first_choice(); }

    // It counts the lists that come before each, which needs no branch.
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

  // What is left of a node's lists once a template is chosen. `kept_` says which they are.
  struct Choice {
    PartialGrid grid;
    Slack slack;
    u32 bounds[kListedDigits + 1];  // As a node's, but among the templates that are left.
  };

  // For a run of templates: a mask of those that fit, and how many fitted in earlier runs.
  struct Marks {
    u32 bits, before;
  };

  static int rarest_digit(const Puzzle& puzzle) {
    int clues[10] = {};
    for (u8 digit : puzzle) ++clues[digit];
    return int(std::min_element(clues + 1, clues + 10) - clues) - 1;
  }

  // The loops read and write whole runs, so every buffer has room past its end.
  void make_room(std::size_t templates) {
    const std::size_t room = templates + 2 * SmallNode::kMost;
    kept_.reserve(room);
    std::fill_n(kept_.data(), SmallNode::kMost, 0);
    marks_.reserve(room / kRun);
    lows_.reserve(kListedDigits * room);
    highs_.reserve(kListedDigits * room);
  }

  // Lists the grids below `node` that have one of these templates of its shortest list.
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

  // Takes a template of the shortest list. Returns false if that leaves some digit with none.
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
    u32 empty = choice.bounds[0] = 0;  // A bit for each list.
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

  // Sieves all the node's templates, and notes those that fit in `marks_`.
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

  // Copies what is left of the other lists to the top of the stack, as the node that follows.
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
    // What is left of the list that was chosen from is a gap among the kept.
    const u32 gap = choice.bounds[node.order[0]], skipped = choice.bounds[node.order[0] + 1] - gap;
    const u32* const kept = kept_.data();
    for (u32 at = 0, size = child.size(); at < size; ++at) {
      const u32 from = kept[at < gap ? at : at + skipped];
      lows[child.begin + at] = lows[from], highs[child.begin + at] = highs[from];
    }
    child.sort();
    return child;
  }

  // Gives what is left to a finisher, which chooses from the lists in this node's order.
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
  Buffer<u32> kept_;          // Where in that stack the templates that fit are.
  Buffer<Marks> marks_;
  Node root_;
};

}  // namespace cluehunt::VARIANT
