// Lists every grid that contradicts at most `budget` of a puzzle's clues.
//
// A grid is nine disjoint templates. Take the digit with the shortest list; for each of its
// templates, keep from the other lists what is disjoint from it and still within budget; repeat.
// The digit with the fewest clues has no list, and takes the cells left over. Once all the lists
// fit one word's bits, they are no longer copied, only masked.
#pragma once

#include "sieves.hpp"

namespace cluehunt::VARIANT {

// Not for sharing between threads: each makes its own.
template <int Words>
class GridLister {
  using Bits = Template<Words>;

 public:
  GridLister(const Puzzle& puzzle, int budget, Pulse& pulse) : budget_(budget), pulse_(pulse) {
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
    for (int w = 0; w < Words; ++w) {
      stack_[w].reserve(kLevels * (all.size() + kMasked));
      for (u32 at = 0; at < all.size(); ++at) stack_[w][at] = all[at].words[w];
    }
  }

  // Calls `take(grid, contradicted clues)` for this thread's share of the grids.
  template <class Take>
  void list(Turns turns, Take&& take) {
    for (u32 index = 0; index < root_.lists[0].size; ++index) {
      if (turns.mine()) descend(root_, index, take);
    }
  }

  u32 branches() const { return root_.lists[0].size; }

  // The number of grids, estimated without bias from random paths down the tree (Knuth, 1975).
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
  static constexpr int kLevels = 8;
  static constexpr u32 kMasked = 64;

  struct List {
    u32 begin, size;
    int digit;
  };

  // The lists lie side by side on the stack, from `begin` to `end`.
  struct Node {
    Bits chosen{};
    List lists[kLevels];  // Shortest first.
    int count = 0;
    u32 begin = 0, end = 0;
  };

  Bits at(u32 index) const {
    Bits bits;
    for (int w = 0; w < Words; ++w) bits.words[w] = stack_[w][index];
    return bits;
  }

  static void sort_by_size(Node& node) {
    for (int i = 1; i < node.count; ++i) {
      const List list = node.lists[i];
      int j = i;
      for (; j > 0 && node.lists[j - 1].size > list.size; --j) node.lists[j] = node.lists[j - 1];
      node.lists[j] = list;
    }
  }

  // A bit for each of 1 to 64 templates: whether it fits.
  u64 fitting(u32 first, u32 size, const auto& sieve) const {
    u64 mask = 0;
    for (u32 done = 0; done < size; done += kLanes) {
      Lanes x[Words];
      for (int w = 0; w < Words; ++w) x[w] = load(stack_[w].data() + first + done);
      mask |= u64{sieve.fits(x)} << done;
    }
    return mask & ~u64{0} >> (64 - size);
  }

  // Copies what fits to `end`, and returns the new end. Few do, so they go one by one.
  u32 filter(List list, const auto& sieve, u32 end) {
    for (u32 first = list.begin, last = first + list.size; first < last; first += 64) {
      for (u64 left = fitting(first, std::min(last - first, 64u), sieve); left; left &= left - 1) {
        for (int w = 0; w < Words; ++w) stack_[w][end] = stack_[w][first + lowest_bit(left)];
        ++end;
      }
    }
    return end;
  }

  // Takes a template from the shortest list. False if that leaves some digit without any.
  bool choose(const Node& node, u32 index, Node& child) {
    pulse_.beat(1 + (node.end - node.begin) / 1024);
    const Bits bits = at(node.lists[0].begin + index);
    digits_[node.lists[0].digit] = bits.cells();
    child.chosen = node.chosen | bits;
    child.count = node.count - 1;
    child.begin = child.end = node.end;
    if (child.chosen.cost() == budget_) return filter(node, SpentSieve(child.chosen), child);
    return filter(node, Sieve(child.chosen, budget_), child);
  }

  bool filter(const Node& node, const auto& sieve, Node& child) {
    for (int i = 0; i < child.count; ++i) {
      const u32 begin = child.end;
      child.end = filter(node.lists[i + 1], sieve, begin);
      if (child.end == begin) return false;
      child.lists[i] = {begin, child.end - begin, node.lists[i + 1].digit};
    }
    sort_by_size(child);
    return true;
  }

  template <class Take>
  void descend(const Node& node, u32 index, Take& take) {
    Node child;
    if (!choose(node, index, child)) return;
    if (child.end - child.begin <= kMasked) return finish(child, take);
    for (u32 next = 0; next < child.lists[0].size; ++next) {
      if (child.count > 1) {
        descend(child, next, take);
      } else {
        complete(child.chosen, child.lists[0].begin + next, child.lists[0].digit, take);
      }
    }
  }

  template <class Take>
  void finish(const Node& node, Take& take) {
    u64 masks[kLevels];
    for (int i = 0; i < node.count; ++i) {
      masks[i] = ~u64{0} >> (64 - node.lists[i].size) << (node.lists[i].begin - node.begin);
    }
    if (node.chosen.cost() == budget_)
      return finish<true>(node, masks, 0, ~u64{0}, node.chosen, take);
    finish<false>(node, masks, 0, ~u64{0}, node.chosen, take);
  }

  template <bool Spent, class Take>
  void finish(const Node& node, const u64* masks, int level, u64 live, Bits chosen, Take& take) {
    const int digit = node.lists[level].digit;
    for (u64 left = live & masks[level]; left; left &= left - 1) {
      const u32 index = node.begin + lowest_bit(left), size = node.end - node.begin;
      if (level + 1 == node.count) {
        complete(chosen, index, digit, take);
        continue;
      }
      const Bits next = chosen | at(index);
      const u64 fits = Spent ? fitting(node.begin, size, SpentSieve(next))
                             : fitting(node.begin, size, Sieve(next, budget_));
      bool possible = true;
      for (int i = level + 1; i < node.count; ++i) possible &= (fits & masks[i]) != 0;
      if (!possible) continue;
      digits_[digit] = at(index).cells();
      finish<Spent>(node, masks, level + 1, fits, next, take);
    }
  }

  // The leftover digit adds no contradiction: another digit has missed or covered each of them.
  template <class Take>
  void complete(Bits chosen, u32 index, int digit, Take& take) {
    chosen = chosen | at(index);
    digits_[digit] = at(index).cells();
    digits_[leftover_digit_] = Cells::all() - chosen.cells();
    pulse_.beat();
    take(Grid::of(digits_), chosen.clues());
  }

  int budget_;
  Pulse& pulse_;
  int leftover_digit_;
  Buffer<u64> stack_[Words];
  Node root_{};
  Cells digits_[9];
};

// Calls `use(lister)` with the narrowest lister that fits the puzzle.
template <class Use>
auto with_lister(const Puzzle& puzzle, int budget, Pulse& pulse, Use&& use) {
  if (count_clues(puzzle) <= kCluesInTwoWords) return use(GridLister<2>(puzzle, budget, pulse));
  return use(GridLister<3>(puzzle, budget, pulse));
}

}  // namespace cluehunt::VARIANT
