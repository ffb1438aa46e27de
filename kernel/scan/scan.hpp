// Finds every minimal puzzle of one grid that has at most so many clues. docs/scan.md has the
// method.
//
// The search is cut into a few thousand branches, in a shuffled order, so the share of them that is
// done says how far it is. Any number of threads may draw branches, and take the finds, at any
// time.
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
  // Clues go only into the `allowed` cells.
  Scan(const Puzzle& grid, Cells allowed, int most_clues, WorkCounter& work) {
    choose_passes(grid, allowed, most_clues, work);
    for (const Pass& pass : passes_) {
      each_branch(pass, most_clues <= 18 ? 4 : 5, work,
                  [&](u64 clues, u64 live) { branches_.push_back({&pass, clues, live}); });
    }
    std::ranges::shuffle(branches_, std::minstd_rand());
  }

  // Searches branches until none is left to draw.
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

  // From 0 to 1. At 1, the search is complete.
  double progress() const { return branches_.empty() ? 1 : double(done_) / branches_.size(); }

  // The finds since the last call, as they lie in the grid. One that is under the bound may
  // come from several passes.
  std::vector<Puzzle> take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(found_, {});
  }

 private:
  static constexpr int kLargestFirstSet = 14;  // Larger ones are left for the solver to find.

  struct Branch {
    const Pass* pass;
    u64 clues, live;
  };

  // The passes go by bands or by stacks, whichever looks cheaper. The cheapest takes the ties.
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

  // Calls `take(clues, live cells)` for the top of `PairSearch`'s tree, at so many clues.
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
