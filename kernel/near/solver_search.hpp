// The solver method of searching a puzzle's neighbourhood. It tries every set of clues to delete,
// and lets `Additions` add clues to the puzzle that is left.
//
// A result may contain a deleted clue again, but the search never adds one of the parent's own
// clues. Deleting n clues and putting one back is the same as deleting n - 1 with one addition
// fewer, so the search visits the smaller sets too. The sets share no work, so the cost grows with
// their number.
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

  // Returns this thread's share of the results. To show progress, it raises `passed` to the number
  // of sets of deleted clues that this thread has searched or skipped.
  std::vector<Puzzle> run(std::atomic<u64>& passed) {
    published_ = &passed;
    additions_.start(puzzle_);
    visit(0, 0);
    return additions_.finish();
  }

 private:
  // Tries adding clues to `puzzle_`, from which `depth` clues have been deleted. Then, if more may
  // be deleted, it recurses with each further deletion from `next_cell` on.
  void visit(int depth, int next_cell) {
    const int most = plus_ - (minus_ - depth);
    // A job, the unit that threads share out, is usually one set of deleted clues. If many clues
    // may be added, one set can be much of the whole work. Then every thread enters that set, and a
    // job is one choice of the first added clue.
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
