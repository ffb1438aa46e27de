// The solver method: tries every set of deleted clues, and lets `Additions` add clues to the rest.
//
// A deleted clue may come back, but the parent's own clues are never added here. Deleting n and
// putting one back is the same as deleting n - 1, with one addition fewer to spend, so the search
// visits the smaller sets too. The sets share no work, and the cost grows with their number.
#pragma once

#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "near/additions.hpp"

namespace cluehunt::VARIANT {

// One thread's search through the sets of deleted clues.
class SolverSearch {
 public:
  SolverSearch(const Puzzle& parent, int minus, int plus, Additions& additions, JobShare jobs)
      : puzzle_(parent), minus_(minus), plus_(plus), additions_(additions), jobs_(jobs) {}

  // Returns this thread's share of the results. It notes how many sets it has gone past.
  std::vector<Puzzle> run(std::atomic<u64>& passed) {
    published_ = &passed;
    additions_.start(puzzle_);
    visit(0, 0);
    return additions_.finish();
  }

 private:
  // Searches above `puzzle_`, which has lost `depth` clues, and then deletes each clue from
  // `next_cell` on.
  void visit(int depth, int next_cell) {
    const int most = plus_ - (minus_ - depth);
    // A job is usually one set of deleted clues. Where one set is much of the whole work, every
    // thread enters it, and a job is one choice of the first added clue.
    if (most > 2 || (most > 1 && depth == 0)) {
      additions_.run(puzzle_, most, &jobs_);
    } else if (most >= 0 && jobs_.claim_next()) {
      additions_.run(puzzle_, most, nullptr);
    }
    if (++passed_ > published_->load(std::memory_order_relaxed)) *published_ = passed_;
    for (int cell = next_cell; cell < 81 && depth < minus_; ++cell) {
      if (!puzzle_[cell]) continue;
      const u8 digit = std::exchange(puzzle_[cell], 0);
      visit(depth + 1, cell + 1);
      puzzle_[cell] = digit;
    }
  }

  Puzzle puzzle_;
  int minus_, plus_;
  Additions& additions_;
  JobShare jobs_;
  u64 passed_ = 0;
  std::atomic<u64>* published_ = nullptr;
};

}  // namespace cluehunt::VARIANT
