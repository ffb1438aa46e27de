// Lists every grid that contradicts at most `budget` of a puzzle's clues.
//
// A grid is nine disjoint templates, one for each digit. We list each digit's templates that fit
// the budget, and take the digit with the shortest list. For each of its templates, we keep from
// the other lists what is disjoint from it and still within budget, and repeat. The digit with the
// fewest clues needs no list: it takes the cells left over. Once 64 templates or fewer are left,
// the lists are no longer copied, only masked.
//
// The lists are short, and most of the time would go to mispredicted branches. So each step is one
// loop over all the lists, whose length is the same for every template tried. A 39 has about 2
// million such grids at a budget of 5, and listing them is the largest part of a search round it.
#pragma once

#include "base/bits.hpp"
#include "base/buffer.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/grid.hpp"
#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/paths.hpp"
#include "grids/sieves.hpp"
#include "grids/templates.hpp"
#include "simd/lanes.hpp"

namespace cluehunt::VARIANT {

// The lister for one puzzle and budget. Threads that share a listing each make their own.
template <int Words>
class GridLister {
  using Bits = Template<Words>;

 public:
  GridLister(const Puzzle& puzzle, int budget, WorkCounter& work) : budget_(budget), work_(work) {
    int clues[10] = {};
    for (u8 digit : puzzle) ++clues[digit];
    leftover_digit_ = int(std::min_element(clues + 1, clues + 10) - clues) - 1;
    const TemplateMaker<Words> maker(puzzle);
    std::vector<Bits> all;
    for (int digit = 0; digit < 9; ++digit) {
      if (digit == leftover_digit_) continue;
      const u32 begin = all.size();
      maker.each(digit, budget, [&](Bits bits) { all.push_back(bits); });
      root_.lists[root_.count++] = {begin, u32(all.size()) - begin, digit};
    }
    root_.end = all.size();
    sort_by_size(root_);
    kept_.reserve(all.size() + kMaskBits);
    marks_.reserve(all.size() / 16 + 1);
    for (int w = 0; w < Words; ++w) {
      stack_[w].reserve(kLevels * (all.size() + kMaskBits));
      for (u32 at = 0; at < all.size(); ++at) stack_[w][at] = all[at].words[w];
    }
  }

  // Calls `take(grid, numbers of the contradicted clues)` for this thread's share of the grids.
  template <class Take>
  void list(JobShare jobs, Take&& take) {
    for (u32 index = 0; index < root_.lists[0].size; ++index) {
      if (jobs.claim_next()) descend(root_, index, take);
    }
  }

  // The number of templates in the first list. Each is one job of `list`.
  u32 branches() const { return root_.lists[0].size; }

  // Estimates the number of grids, without bias, from random paths down the tree (Knuth, 1975).
  double estimate(u32 paths) {
    std::minstd_rand random;
    double total = 0;
    for (u32 path = 0; path < paths && branches(); ++path) {
      double weight = 1;
      Node node = root_;
      while (weight && node.count > 1) {
        Node child{};
        weight *= node.lists[0].size;
        if (!choose(node, random() % node.lists[0].size, child)) weight = 0;
        node = child;
      }
      if (weight) total += weight * node.lists[0].size;
    }
    return total / paths;
  }

 private:
  static constexpr int kLevels = 8;  // One for each digit that has a list.
  // The sizes of `finish`: how many templates it takes, how many paths it gathers before it
  // completes them, and how many it can queue.
  static constexpr u32 kMaskBits = 64, kMostEnds = 16, kQueueSize = 64;

  // The templates that one digit may still take, as a range of `stack_`.
  struct List {
    u32 begin, size;
    int digit;
  };

  // A step of the search: the union of the templates chosen so far, and a list for each digit that
  // is left. The lists lie side by side in `stack_`, between `begin` and `end`.
  struct Node {
    Bits chosen{};
    List lists[kLevels] = {};  // Shortest first.
    int count = 0;
    u32 begin = 0, end = 0;
  };

  // For a run of sixteen templates: a mask of those that fit, and how many fitted in earlier runs.
  struct Marks {
    u32 bits, before;
  };

  // The lists of a node that has at most 64 templates, each as a run of bits in one word.
  struct ListMasks {
    u64 of_list[kLevels];
    // For the lists from this one on: the top bit of each, and all their other bits.
    u64 tops[kLevels], rests[kLevels];

    explicit ListMasks(const Node& node) {
      u64 top = 0, all = 0;
      for (int i = node.count - 1; i >= 0; --i) {
        of_list[i] = ~u64{0} >> (64 - node.lists[i].size) << (node.lists[i].begin - node.begin);
        tops[i] = top |= of_list[i] & ~(of_list[i] >> 1);
        rests[i] = (all |= of_list[i]) ^ top;
      }
    }

    // Says whether `bits` has a template of every list from `from` on. The addition carries into a
    // list's top bit if any of its other bits is set, so all the lists are tested at once.
    bool each_has_one(int from, u64 bits) const {
      return ((((bits & rests[from]) + rests[from]) | bits) & tops[from]) == tops[from];
    }
  };

  Bits at(u32 index) const {
    Bits bits;
    for (int w = 0; w < Words; ++w) bits.words[w] = stack_[w][index];
    return bits;
  }

  // Puts the shortest list first. It counts the lists that come before each, which needs no branch.
  static void sort_by_size(Node& node) {
    u32 keys[kLevels];
    List lists[kLevels];
    for (int i = 0; i < kLevels; ++i) {
      lists[i] = node.lists[i];
      keys[i] = (i < node.count ? lists[i].size : 1 << 20) << 3 | i;
    }
    for (int i = 0; i < node.count; ++i) {
      int place = 0;
      for (u32 key : keys) place += key < keys[i];
      node.lists[place] = lists[i];
    }
  }

  // Returns a mask of the templates that pass the sieve, among `Count` of them from `first` on.
  template <u32 Count>
  u64 fitting(u32 first, const auto& sieve) const {
    u64 mask = 0;
#pragma GCC unroll 16
    for (u32 done = 0; done < Count; done += kLanes) {
      Lanes x[Words];
      for (int w = 0; w < Words; ++w) x[w] = load(stack_[w].data() + first + done);
      mask |= u64{sieve.fits(x)} << done;
    }
    return mask;
  }

  // Takes template `index` of the shortest list, and makes `child` the node that follows. Returns
  // false if that leaves some digit with no template.
  bool choose(const Node& node, u32 index, Node& child) {
    work_.add(1 + (node.end - node.begin) / 1024);
    const Bits bits = at(node.lists[0].begin + index);
    digits_[node.lists[0].digit] = bits.cells();
    child.chosen = node.chosen | bits;
    if (child.chosen.cost() == budget_) return filter(node, SpentBudgetSieve(child.chosen), child);
    return filter(node, Sieve(child.chosen, budget_), child);
  }

  // Gives `child` the templates of the other lists that pass the sieve. Returns as `choose` does.
  bool filter(const Node& node, const auto& sieve, Node& child) {
    // Round a full grid nearly every template leaves some list empty, so look for that first.
    for (int i = 1; Words > 2 && i < node.count; ++i) {
      if (!may_fit(node.lists[i], sieve)) return false;
    }
    mark(node, sieve);
    return copy_marked(node, child);
  }

  // Says whether any template of the list passes the sieve.
  bool may_fit(List list, const auto& sieve) const {
    for (u32 done = 0; done < list.size; done += 16) {
      const u32 own = (1u << std::min(list.size - done, 16u)) - 1;
      if (fitting<16>(list.begin + done, sieve) & own) return true;
    }
    return false;
  }

  // Sieves all the node's templates, and notes those that fit in `kept_` and `marks_`.
  void mark(const Node& node, const auto& sieve) {
    Marks* marks = marks_.data();
    u32* const kept = kept_.data();
    for (u32 first = node.begin, end = node.end, count = 0; first <= end; first += 16) {
      const u32 bits = fitting<16>(first, sieve);
      write_indices(kept + count, first, bits);
      *marks++ = {bits, count};
      count += count_bits(bits);
    }
  }

  // Copies the marked templates to the top of the stack, as the child's lists. If one of those
  // would be empty, it copies nothing and returns false.
  bool copy_marked(const Node& node, Node& child) {
    const auto kept_before = [&](u32 index) {
      const Marks marks = marks_[(index - node.begin) / 16];
      return marks.before + count_bits(marks.bits & ((1 << (index - node.begin) % 16) - 1));
    };
    const u32 start = (node.end + 7) & ~7u;  // On a cache line.
    bool possible = true;
    child.count = node.count - 1;
    for (int i = 0; i < child.count; ++i) {
      const List& list = node.lists[i + 1];
      const u32 begin = kept_before(list.begin), size = kept_before(list.begin + list.size) - begin;
      child.lists[i] = {start + begin, size, list.digit};
      possible &= size != 0;
    }
    if (!possible) return false;
    const u32 count = kept_before(node.end), begin = child.begin = start;
    child.end = begin + count;
    for (u32 at = 0; at < count; ++at) {
      for (int w = 0; w < Words; ++w) stack_[w][begin + at] = stack_[w][kept_[at]];
    }
    sort_by_size(child);
    return true;
  }

  // Lists the grids below `node` that have template `index` of its shortest list.
  template <class Take>
  void descend(const Node& node, u32 index, Take& take) {
    Node child;
    if (!choose(node, index, child)) return;
    if (child.end - child.begin <= kMaskBits) return finish(child, take);
    for (u32 next = 0; next < child.lists[0].size; ++next) {
      if (child.count > 1) {
        descend(child, next, take);
      } else {
        complete(child.chosen, child.lists[0].begin + next, child.lists[0].digit, take);
      }
    }
  }

  // Lists the grids below a node of at most 64 templates, with the loop that is compiled for its
  // case.
  template <class Take>
  void finish(const Node& node, Take& take) {
    const bool spent = node.chosen.cost() == budget_;
    if (node.end - node.begin <= kMaskBits / 2) {
      return spent ? finish<true, kMaskBits / 2>(node, take)
                   : finish<false, kMaskBits / 2>(node, take);
    }
    return spent ? finish<true, kMaskBits>(node, take) : finish<false, kMaskBits>(node, take);
  }

  // Each step takes a path from the queue, and tries its next template. It always writes back both
  // the path and its extension, and moves the tail only past those that are worth keeping, so that
  // there is no branch to mispredict. A path that lacks only the last list goes to `ends`.
  //
  // The oldest path is taken first, so that one step need not wait for the one before. Once the
  // queue is half full the newest is taken, which bounds its length.
  template <bool Spent, u32 Width, class Take>
  void finish(const Node& node, Take& take) {
    const ListMasks masks(node);
    const int last = node.count - 1;
    PathArray<Words, kQueueSize> queue;
    PathArray<Words, kMostEnds + 1> ends;
    const Path<Words> first{node.chosen, masks.of_list[0], 0, 0};
    queue.put(0, first);
    ends.put(0, first);
    for (u32 head = 0, tail = last > 0, ended = last == 0; head != tail || ended;) {
      while (head != tail && ended < kMostEnds) {
        Path<Words> path = queue.get((tail - head > kQueueSize / 2 ? --tail : head++) % kQueueSize);
        const u64 bit = path.untried & -path.untried;
        const Bits chosen = path.chosen | at(node.begin + lowest_bit(bit));
        const u64 fits = Spent ? fitting<Width>(node.begin, SpentBudgetSieve(chosen))
                               : fitting<Width>(node.begin, Sieve(chosen, budget_));
        const int level = path.level + 1;
        const Path<Words> next{chosen, fits & masks.of_list[level], path.picked | bit, level};
        path.untried ^= bit;
        queue.put(tail % kQueueSize, path);
        tail += path.untried != 0;
        queue.put(tail % kQueueSize, next);
        ends.put(ended, next);
        const bool possible = masks.each_has_one(level, fits);
        tail += possible & (level < last);
        ended += possible & (level == last);
      }
      for (; ended; --ended) complete(node, masks, ends.get(ended - 1), take);
    }
  }

  // Lists the grids of a path that lacks only the last list: one for each template left in that.
  template <class Take>
  void complete(const Node& node, const ListMasks& masks, const Path<Words>& path, Take& take) {
    for (int i = 0; i < path.level; ++i) {
      const u32 index = node.begin + lowest_bit(path.picked & masks.of_list[i]);
      digits_[node.lists[i].digit] = at(index).cells();
    }
    for (u64 left = path.untried; left; left &= left - 1) {
      complete(path.chosen, node.begin + lowest_bit(left), node.lists[path.level].digit, take);
    }
  }

  // Adds the eighth template, gives the leftover digit the cells that remain, and hands the grid
  // over. That digit adds no cost: if it misses a clue of its own, another digit has covered it,
  // and if it covers another digit's clue, that digit has missed it.
  template <class Take>
  void complete(Bits chosen, u32 index, int digit, Take& take) {
    chosen = chosen | at(index);
    digits_[digit] = at(index).cells();
    digits_[leftover_digit_] = Cells::all() - chosen.cells();
    work_.add();
    take(Grid::of(digits_), chosen.clues());
  }

  int budget_;
  WorkCounter& work_;
  int leftover_digit_;
  Buffer<u64> stack_[Words];  // By word: the templates of every node from the root down.
  Buffer<u32> kept_;          // Where in `stack_` the templates that fit are.
  Buffer<Marks> marks_;
  Node root_{};
  Cells digits_[9];  // The grid that is being built, as the cells of each digit.
};

// Calls `use(lister)` with a lister of two-word templates if the clues fit, and else of three.
template <class Use>
auto with_lister(const Puzzle& puzzle, int budget, WorkCounter& work, Use&& use) {
  if (count_clues(puzzle) <= kCluesInTwoWords) return use(GridLister<2>(puzzle, budget, work));
  return use(GridLister<3>(puzzle, budget, work));
}

}  // namespace cluehunt::VARIANT
