// Given the clues in a pass's pair of bands, finds the clues in the last band that complete a
// minimal puzzle.
//
// Those clues must hit every unavoidable set that the pair's clues miss, and nearly always the
// known sets need more clues than are left. A choice that hits them all goes to the solver. If the
// solver finds a second solution, the cells in which it differs from the grid are a new set.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "scan/outer_sets.hpp"
#include "scan/pass.hpp"
#include "scan/set_stack.hpp"
#include "solve/verdict.hpp"

namespace cluehunt::VARIANT {

class LastBandSearch {
 public:
  using Take = std::function<void(const Puzzle&)>;

  LastBandSearch(const Pass& pass, Take take, WorkCounter& work)
      : pass_(pass),
        take_(take),
        work_(work),
        outer_(pass.outer),
        unhit_(29, OuterSets::kMost + 64) {}

  void tidy() { outer_.tidy(); }

  // Calls `take` for each minimal puzzle whose clues in the pair are the bit mask `pair`. `path`
  // lists the same cells in the order in which they were chosen. If the solver finds an unavoidable
  // set inside the pair that those clues miss, the search stops and returns that set. Otherwise it
  // returns 0.
  u64 run(std::span<const u8> path, u64 pair) {
    const int left = pass_.most_clues - int(path.size());
    const int size = outer_.list_missed(path, left, unhit_.list(0));
    if (size < 0) return 0;
    unhit_.close(0, size);
    return extend(0, {pair, 0}, pass_.allowed.last, left);
  }

 private:
  static constexpr u32 kLooks = 24;  // How many sets to compare when choosing one to branch on.

  // Adds up to `left` more clues in the `live` cells of the last band, which has `depth` clues so
  // far. The result means the same as that of `run`.
  u64 extend(int depth, SplitSet clues, u64 live, int left) {
    work_.add();
    if (!unhit_.size(depth)) {
      const SplitSet set = narrowed(pass_.missed_set(clues, work_), clues.pair);
      if (!set.last) return set.pair ? set.pair : keep_if_minimal(clues);
      outer_.add(set);
      unhit_.add(depth, set.last);
    }
    if (!left) return 0;
    u64 choices =
        left == 1 ? unhit_.finishers(depth, 0, live) : unhit_.narrowest(depth, live, left, kLooks);
    for (; choices; choices &= choices - 1) {
      const u64 clue = choices & -choices;
      live ^= clue;
      unhit_.descend(depth, clue);
      if (u64 inner = extend(depth + 1, {clues.pair, clues.last | clue}, live, left - 1)) {
        return inner;
      }
    }
    return 0;
  }

  // Tries to replace `set` by an unavoidable set with fewer cells in the last band, which prunes
  // far more. For each cell that `set` has there, it asks the solver for a second solution when the
  // clues are `pair`, that cell, and all the cells of the last band outside `set`.
  SplitSet narrowed(SplitSet set, u64 pair) {
    for (u64 untried = set.last; (untried &= set.last); untried &= untried - 1) {
      const u64 last = (kOneBand & ~set.last) | (untried & -untried);
      if (const SplitSet smaller = pass_.missed_set({pair, last}, work_); smaller.cells()) {
        set = smaller;
      }
    }
    return set;
  }

  u64 keep_if_minimal(SplitSet clues) {
    const Puzzle puzzle = pass_.puzzle_of(clues);
    if (spare_.all_needed(puzzle, work_)) take_(puzzle);
    return 0;
  }

  const Pass& pass_;
  Take take_;
  WorkCounter& work_;
  OuterSets outer_;
  SetStack unhit_;
  SpareClueFinder spare_;
};

}  // namespace cluehunt::VARIANT
