// Finds every minimal puzzle that has a given grid as its solution, and at most `most_clues` clues.
//
// An unavoidable set is a set of cells that can be refilled in another way. A puzzle is unique
// exactly when it "hits" every unavoidable set of its grid, by having a clue in it. So:
//
// 1. Some band holds the most clues, and the other two bands, the "pair", then hold at most two
//    thirds of them: 11 of 17. There is one pass with each band as that "last" band, or one with
//    each stack if a short trial shows stacks to be cheaper (scan/pass.hpp).
// 2. A pass lists the choices of clues, within that bound, that hit every known set inside the
//    pair. It branches on a set that has few usable cells left, and abandons a branch when there
//    are more disjoint sets than clues left to hit them (scan/pair_search.hpp).
// 3. The sets that such a choice misses must be hit in the last band, with the clues that remain.
//    Nearly always that would take more clues than remain (scan/last_band_search.hpp).
// 4. The solver checks the choices that survive. A second solution reveals a new unavoidable set,
//    which later branches use too. So the list of sets need not be complete. It starts with the
//    sets of up to 14 cells, and those within two rows, two columns or two digits.
//
// The search is cut into a few thousand branches in a shuffled order, so the fraction of branches
// that are done is a fair measure of progress. Any number of threads may search branches, and
// collect the finds, at any time.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "moves/unavoidable.hpp"
#include "scan/pair_search.hpp"
#include "scan/pass.hpp"
#include "scan/set_stack.hpp"

namespace cluehunt::VARIANT {

class Scan {
 public:
  // Prepares the passes and their branches. Clues go only into the `allowed` cells.
  Scan(const Puzzle& grid, Cells allowed, int most_clues, WorkCounter& work) {
    choose_passes(grid, allowed, most_clues, work);
    for (const Pass& pass : passes_) {
      each_branch(pass, most_clues <= 18 ? 4 : 5, work,
                  [&](u64 clues, u64 live) { branches_.push_back({&pass, clues, live}); });
    }
    std::ranges::shuffle(branches_, std::minstd_rand());
  }

  // Claims and searches one branch after another, until every branch has been claimed by a thread.
  void search(WorkCounter& work) {
    const auto keep = [&](const Puzzle& puzzle) {
      const std::lock_guard lock(mutex_);
      found_.push_back(puzzle);
    };
    std::unique_ptr<PairSearch> searches[3];
    for (u64 at; (at = drawn_++) < branches_.size(); ++done_) {
      const auto [pass, clues, live] = branches_[at];
      auto& own = searches[pass - passes_.data()];
      if (!own) own = std::make_unique<PairSearch>(*pass, keep, work);
      own->run(clues, live);
    }
  }

  // Returns the fraction of the branches that are finished. At 1, the search is complete.
  double progress() const { return branches_.empty() ? 1 : double(done_) / branches_.size(); }

  // Returns the puzzles found since the last call, in the grid's own layout. A puzzle with fewer
  // than `most_clues` clues may be found by several passes, and so be returned several times.
  std::vector<Puzzle> take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(found_, {});
  }

 private:
  // The size, in cells, up to which all minimal unavoidable sets are listed before the search.
  // Larger sets are left for the solver to find.
  static constexpr int kLargestFirstSet = 14;

  // A subtree of one pass: the pair's `clues` so far, and the `live` cells that may still get one.
  struct Branch {
    const Pass* pass;
    u64 clues, live;
  };

  // Makes three passes by bands and three by stacks, and keeps the three that look cheaper. The
  // cost of a pass is estimated by counting its branches at seven clues. Where two passes could
  // both search a distribution of clues, the cheaper pass gets it (see `Pass::share_ties`).
  void choose_passes(const Puzzle& grid, Cells allowed, int most_clues, WorkCounter& work) {
    const std::vector<Cells> sets = first_sets(grid, work);
    std::vector<Pass> ways[2];
    u64 costs[6] = {}, totals[2];
    for (int band = 0; band < 6; ++band) {
      Pass& pass = ways[band / 3].emplace_back(grid, allowed, band, most_clues, sets);
      pass.share_ties(true, true);
      each_branch(pass, 7, work, [&](u64, u64) { ++costs[band]; });
    }
    for (int way = 0; way < 2; ++way) {
      const u64* own = costs + 3 * way;
      const auto rank = [&](int band) { return std::pair(own[band % 3], band % 3); };
      for (int band = 0; band < 3; ++band) {
        ways[way][band].share_ties(rank(band) < rank(band + 1), rank(band) < rank(band + 2));
      }
      totals[way] = own[0] + own[1] + own[2] - *std::max_element(own, own + 3);
    }
    passes_ = std::move(ways[totals[1] < totals[0]]);
  }

  // Returns the unavoidable sets that the search starts with, each once, smallest first.
  static std::vector<Cells> first_sets(const Puzzle& grid, WorkCounter& work) {
    UnavoidableSets finder(grid);
    finder.add_up_to(kLargestFirstSet, work);
    finder.add_within_pairs(work);
    std::vector<Cells> sets;
    for (const Refill& refill : finder.refills(work)) {
      if (sets.empty() || sets.back() != refill.cells) sets.push_back(refill.cells);
    }
    return sets;
  }

  // Branches as `PairSearch` does, but only until there are `size` clues or every known set in the
  // pair is hit. Calls `take(clues, live cells)` for each branch at that point.
  template <class Take>
  static void each_branch(const Pass& pass, int size, WorkCounter& work, Take&& take) {
    SetStack unhit(size + 1, pass.inner.size());
    unhit.start(pass.inner);
    const auto extend = [&](auto& self, int depth, u64 clues, u64 live) -> void {
      work.add();
      if (depth == size || !unhit.size(depth)) return take(clues, live);
      const Room& room = pass.room_after(clues);
      live &= room.cells;
      for (u64 cells = unhit.narrowest(depth, live, room.clues, 64); cells; cells &= cells - 1) {
        unhit.descend(depth, cells & -cells);
        self(self, depth + 1, clues | (cells & -cells), live ^= cells & -cells);
      }
    };
    extend(extend, 0, 0, pass.allowed.pair);
  }

  std::vector<Pass> passes_;
  std::vector<Branch> branches_;
  std::atomic<u64> drawn_ = 0, done_ = 0;
  std::mutex mutex_;
  std::vector<Puzzle> found_;
};

}  // namespace cluehunt::VARIANT
