// Finds a random minimal puzzle that has a given pattern. It fills the pattern from a random grid,
// and changes one digit at a time so that the numbers of solutions and of spare clues tend to fall.
//
// The cost of a filling is its number of solutions, multiplied by a constant for each spare clue,
// so a minimal puzzle costs 1. A change is kept if it lowers the cost, and sometimes if it raises
// it (the Metropolis rule). The highest acceptable cost is drawn before the change is judged, so
// the solver can stop counting there. That rejects most changes within some tens of microseconds.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "random/random.hpp"
#include "solve/board.hpp"
#include "solve/solver.hpp"
#include "solve/verdict.hpp"

namespace cluehunt::VARIANT {

// One attempt at a puzzle, which takes a tenth of a second at most.
class Annealer {
 public:
  Annealer(Cells pattern, Random& random, WorkCounter& work)
      : puzzle_(clues_at(random_grid(random, work), pattern)), random_(random), work_(work) {
    while (pattern) cells_.push_back(pattern.pop());
  }

  // Returns a minimal puzzle, or nothing if it has found none after trying `kChanges` changes.
  std::optional<Puzzle> run() {
    for (int tried = 0; tried < kChanges && cost_ > 1; ++tried) {
      const int cell = cells_[random_.below(cells_.size())], old = puzzle_[cell];
      puzzle_[cell] = (old + random_.below(8)) % 9 + 1;
      if (has_clash(puzzle_) || !accepts_change()) puzzle_[cell] = old;
    }
    return cost_ > 1 ? std::nullopt : std::optional(puzzle_);
  }

 private:
  static constexpr int kChanges = 20'000;
  static constexpr u64 kMostSolutions = 500;  // Solutions are counted no further than this.
  static constexpr double kCostOfSpareClue = 3;
  static constexpr double kUncounted = 1e50;  // The cost while over `kMostSolutions`.
  static constexpr u32 kSlack = 6;            // See `accepts_uncounted`.

  // Says whether to keep the latest change to `puzzle_`, and if so updates `cost_`.
  bool accepts_change() {
    Board board(puzzle_);
    work_.add();
    if (!board.propagate()) return false;
    if (cost_ == kUncounted) return accepts_uncounted(board);
    // A change that doubles the cost is kept one time in four.
    const double most = cost_ / std::sqrt((random_.below(1 << 20) + 1) / double(1 << 20));
    const u64 limit = std::min<double>(most, kMostSolutions);
    const u64 solutions = count_solutions(board, limit + 1, work_);
    return solutions && solutions <= limit && accepts_cost(solutions, most);
  }

  // Judges a change while there are too many solutions to count: a sparse filling starts with
  // millions. The number of candidates on the propagated `board` stands in for the cost. A change
  // is kept if that number rises by no more than a random allowance, which is below `kSlack`.
  bool accepts_uncounted(const Board& board) {
    const u32 candidates = board.places().size();
    if (candidates > candidates_ + random_.below(kSlack)) return false;
    const u64 solutions = count_solutions(board, kMostSolutions + 1, work_);
    if (!solutions) return false;
    candidates_ = candidates;
    return solutions > kMostSolutions || accepts_cost(solutions, kUncounted);
  }

  // Works out the cost of `puzzle_` from its number of `solutions` and its spare clues, and stores
  // it in `cost_`. Returns false instead as soon as a spare clue takes the cost over `most`.
  bool accepts_cost(u64 solutions, double most) {
    double cost = solutions;
    for (int cell : cells_) {
      if (!is_needed(puzzle_, cell, work_) && (cost *= kCostOfSpareClue) > most) return false;
    }
    cost_ = cost;
    return true;
  }

  Puzzle puzzle_;
  std::vector<u8> cells_;
  double cost_ = kUncounted;
  u32 candidates_ = 729;  // The candidates left by the last change that `accepts_uncounted` kept.
  Random& random_;
  WorkCounter& work_;
};

// Draws a symmetric pattern of exactly `clues` cells, as a random union of `orbits`, and runs an
// `Annealer` on it. Returns nothing if the orbits drawn do not add up to `clues`, or if the
// annealer fails. This serves the sizes that `SymmetricAttempt` seldom gives, usually from 20 to 30
// clues.
inline std::optional<Puzzle> anneal_on_orbits(std::vector<Cells> orbits, int clues, Random& random,
                                              WorkCounter& work) {
  random.shuffle(orbits);
  Cells pattern = Cells::none();
  for (Cells orbit : orbits) {
    if ((pattern | orbit).size() <= clues) pattern |= orbit;
  }
  return pattern.size() == clues ? Annealer(pattern, random, work).run() : std::nullopt;
}

}  // namespace cluehunt::VARIANT
