// Lists every minimal puzzle whose clues are a subset of a unique puzzle's clues.
//
// A subset is unique if it has a clue in each "difference": the cells in which another grid differs
// from the solution. So the minimal puzzles are the minimal hitting sets of the differences. Few of
// the differences matter. `DifferenceSearch` lists those, and no solver runs after that.
//
// Those differences can still be very many, and all are listed even if only large puzzles are
// wanted. So when only a few clues may be deleted, we simply try the deletions, which is quicker.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/finds.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "moves/difference_search.hpp"
#include "moves/minimal_hitting_sets.hpp"
#include "solve/board.hpp"
#include "solve/solver.hpp"
#include "solve/verdict.hpp"

namespace cluehunt::VARIANT {

// The search inside one unique puzzle.
class Minimiser {
 public:
  Minimiser(const Puzzle& puzzle, const Puzzle& solution, WorkCounter& work)
      : puzzle_(puzzle), solution_(solution), work_(work) {}

  // Calls `take(puzzle)` for each minimal puzzle of at least `least` clues. Throws `TooManyResults`
  // if there are more than `limit` such puzzles or more than `limit` differences, or if the
  // estimated number of minimal puzzles is far over `limit`.
  template <class Take>
  void each(int least, u64 limit, Take&& take) {
    const int most_deleted = count_clues(puzzle_) - least;
    if (most_deleted < 0) return;
    u64 room = limit;
    const auto take_within_limit = [&](const Puzzle& minimal) {
      if (room-- == 0) throw TooManyResults{};
      take(minimal);
    };
    if (most_deleted <= kFewDeleted) return delete_spare(0, most_deleted, take_within_limit);
    for (int cell = 0; cell < 81; ++cell) {
      if (puzzle_[cell]) (is_needed(puzzle_, cell, work_) ? needed_ : spare_) |= Cells::of(cell);
    }
    // Estimate the number of results first, since listing them only to give up would take hours.
    if (spare_.size() > 40 && estimate(256) > 1000.0 * limit) throw TooManyResults{};
    DifferenceSearch differences(solution_, spare_, limit, work_);
    MinimalHittingSets sets(differences.run(needed_), spare_, work_);
    sets.each(least - needed_.size(),
              [&](Cells added) { take_within_limit(clues_at(solution_, needed_ | added)); });
  }

 private:
  static constexpr int kFewDeleted = 3;  // Up to this many deletions are tried directly.

  // Tries every way to delete up to `most` spare clues in the cells from `first` on, and calls
  // `take` for each puzzle that comes out minimal.
  template <class Take>
  void delete_spare(int first, int most, Take& take) {
    bool deleted = false;
    for (int cell = first; most > 0 && cell < 81; ++cell) {
      if (!puzzle_[cell] || is_needed(puzzle_, cell, work_)) continue;
      deleted = true;
      puzzle_[cell] = 0;
      delete_spare(cell + 1, most - 1, take);
      puzzle_[cell] = solution_[cell];
    }
    if (!deleted && finder_.all_needed(puzzle_, work_)) take(puzzle_);
  }

  // Returns an unbiased estimate of the number of minimal puzzles. It follows `paths` random paths
  // down the search tree, and weights each by the product of the numbers of choices along it
  // (Knuth, 1975).
  double estimate(int paths) {
    std::minstd_rand random;
    double total = 0;
    for (int path = 0; path < paths; ++path) {
      Cells added = Cells::none(), allowed = spare_, difference;
      double weight = 1;
      while ((difference = narrow_difference(added)) &&
             (weight *= (difference &= allowed).size())) {
        for (int skip = random() % difference.size(); skip; --skip) {
          allowed -= Cells::of(difference.pop());
        }
        added |= Cells::of(difference.first());
      }
      if (weight && finder_.all_needed(clues_at(solution_, needed_ | added), work_))
        total += weight;
    }
    return total / paths;
  }

  // Does as `any_difference`, and then shrinks the result until it contains no smaller difference.
  // A small difference gives the search tree few branches.
  Cells narrow_difference(Cells added) {
    Cells difference = any_difference(added);
    for (Cells untried = spare_; untried &= difference;) {
      const Cells smaller = any_difference((spare_ - difference) | Cells::of(untried.pop()));
      if (smaller) difference = smaller;
    }
    return difference;
  }

  // Looks for a second solution of the puzzle that has the needed clues and the `added` clues.
  // Returns the cells of the spare clues that this solution contradicts, or an empty set if that
  // puzzle is unique.
  Cells any_difference(Cells added) {
    Cells cells = Cells::none();
    work_.add();
    each_solution(Board(clues_at(solution_, needed_ | added)), work_, [&](const Board& solved) {
      return !(cells = differing_cells(solution_, solved.grid()));
    });
    return cells & spare_;
  }

  Puzzle puzzle_, solution_;
  WorkCounter& work_;
  Cells needed_ = Cells::none(), spare_ = Cells::none();  // The clues of the original puzzle.
  SpareClueFinder finder_;
};

// Adds to `finds`, under `source`, the minimal puzzles of at least `least` clues inside the unique
// `puzzle`. `finds` may hold `limit` puzzles in all. Returns false if the `Minimiser` gave up
// because of that limit.
inline bool add_minimal(const Puzzle& puzzle, const Puzzle& solution, int least, u64 limit,
                        u32 source, Finds& finds, WorkCounter& work) {
  const u64 room = limit - std::min<u64>(limit, finds.puzzles.size());
  try {
    Minimiser(puzzle, solution, work).each(least, room, [&](const Puzzle& minimal) {
      finds.add(minimal, source);
    });
  } catch (const TooManyResults&) {
    return false;
  }
  return true;
}

// Lists the minimal puzzles of at least `least` clues inside each unique puzzle, and skips puzzles
// that are not unique. A puzzle that would take the total number of results past `limit` is marked
// as unfinished.
inline Finds find_minimal(Puzzles puzzles, int least, u64 limit, WorkCounter& work) {
  Finds finds;
  for (u32 source = 0; source < puzzles.size(); ++source) {
    Puzzle solution;
    if (count_solutions(Board(puzzles[source]), 2, work, &solution) != 1) continue;
    if (!add_minimal(puzzles[source], solution, least, limit, source, finds, work)) {
      finds.give_up(source);
    }
  }
  return finds;
}

}  // namespace cluehunt::VARIANT
