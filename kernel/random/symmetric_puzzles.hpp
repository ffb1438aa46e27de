// Makes a random minimal puzzle whose pattern is a union of given orbits of cells.
//
// Deleting whole orbits from a grid gives a minimal puzzle only once in fifty times, because an
// orbit has to stay if any one of its clues is needed. A puzzle with fewer clues is far likelier to
// be minimal. So we start from nothing, and each time add the best of a few random orbits of clues:
// the one that leaves the fewest candidates. At 21 clues or so few solutions are left. Their list
// shows every way in which one more pair of clues makes the puzzle unique, and we test those. The
// price is that these puzzles have about one clue fewer than those that come from a grid.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "random/random.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/solver.hpp"
#include "solve/verdict.hpp"

namespace cluehunt::VARIANT {

// One attempt. With orbits of two cells, about one in five succeeds.
class SymmetricAttempt {
 public:
  SymmetricAttempt(std::span<const Cells> orbits, Random& random, WorkCounter& work)
      : orbits_(orbits), random_(random), work_(work) {}

  std::optional<Puzzle> run() {
    Draft draft{{}, Board(kAllPlaces), 0};
    draft.board.propagate();
    while (draft.clues < kBaseClues) {
      const std::optional<Draft> larger = with_a_good_orbit(draft);
      if (!larger) return std::nullopt;
      draft = *larger;
    }
    return completed(draft);
  }

 private:
  static constexpr int kFreeClues = 4;  // Up to here, one orbit is as good as another.
  static constexpr int kChoices = 8;    // After that, it takes the best of this many.
  static constexpr int kMostTries = 100;
  static constexpr int kBaseClues = 21;
  static constexpr int kMostListed = 96;
  static constexpr int kFewestPairs = 8;         // With fewer to add, the list does not pay.
  static constexpr int kCandidatesPerClue = 15;  // About as many as a clue removes.

  struct Draft {
    Puzzle puzzle;
    Board board;  // It is propagated.
    int clues;

    // The less, the better. It allows for the number of clues, since orbits differ in size.
    int looseness() const { return board.places().size() + kCandidatesPerClue * clues; }
  };

  std::optional<Draft> with_a_good_orbit(const Draft& draft) {
    std::optional<Draft> best;
    int left = draft.clues < kFreeClues ? 1 : kChoices;
    for (int tried = 0; left && tried < kMostTries; ++tried) {
      const std::optional<Draft> larger = with_an_orbit(draft);
      left -= bool(larger);
      if (larger && (!best || larger->looseness() < best->looseness())) best = larger;
    }
    return best;
  }

  // Returns nothing if a clue of the random orbit would be spare, or would leave no solution.
  std::optional<Draft> with_an_orbit(const Draft& draft) {
    Cells orbit = orbits_[random_.below(orbits_.size())];
    if (!orbit.within(draft.board.open_cells())) return std::nullopt;
    Draft larger = draft;
    for (work_.add(); orbit; ++larger.clues) {
      const int cell = orbit.pop();
      u32 digits = larger.board.places().digits_at(cell);
      if (count_bits(digits) < 2) return std::nullopt;
      for (int skipped = random_.below(count_bits(digits)); skipped; --skipped)
        digits &= digits - 1;
      larger.puzzle[cell] = lowest_bit(digits) + 1;
      larger.board.place(cell, lowest_bit(digits));
      if (orbit.size() % 2 == 0 && !larger.board.propagate()) return std::nullopt;
    }
    return larger;
  }

  // Returns a minimal puzzle that is the draft itself, or the draft with one more small orbit.
  std::optional<Puzzle> completed(const Draft& draft) {
    std::vector<Cells> pairs;
    std::ranges::copy_if(orbits_, std::back_inserter(pairs), [&](Cells orbit) {
      return orbit.size() <= 2 && orbit.within(draft.board.open_cells());
    });
    const std::size_t too_many = pairs.size() < kFewestPairs ? 2 : kMostListed;
    const auto keep = [&](const Board& solved) {
      solutions_.push_back(solved.grid());
      return solutions_.size() < too_many;
    };
    if (!each_solution(draft.board, work_, keep)) return std::nullopt;
    Puzzle puzzle = draft.puzzle;
    if (solutions_.size() == 1 && spare_.all_needed(puzzle, work_)) return puzzle;
    if (solutions_.size() <= 1) return std::nullopt;
    random_.shuffle(pairs);
    const auto completes = [&](Cells pair) { return make_minimal(puzzle, pair); };
    return std::ranges::any_of(pairs, completes) ? std::optional(puzzle) : std::nullopt;
  }

  // Gives one or two blank cells the digits that make the puzzle minimal, if there are any such.
  bool make_minimal(Puzzle& puzzle, Cells pair) {
    const int first = pair.pop(), last = pair ? pair.first() : first;
    u8 with_both[10][10] = {}, with_first[10] = {}, with_last[10] = {};  // Counts of solutions.
    for (const Puzzle& grid : solutions_) {
      ++with_both[grid[first]][grid[last]], ++with_first[grid[first]], ++with_last[grid[last]];
    }
    for (const Puzzle& grid : solutions_) {
      const u8 a = puzzle[first] = grid[first], b = puzzle[last] = grid[last];
      const bool needs_both = first == last || (with_first[a] > 1 && with_last[b] > 1);
      if (with_both[a][b] == 1 && needs_both && spare_.all_needed(puzzle, work_)) return true;
    }
    puzzle[first] = puzzle[last] = 0;
    return false;
  }

  std::span<const Cells> orbits_;
  std::vector<Puzzle> solutions_;
  SpareClueFinder spare_;
  Random& random_;
  WorkCounter& work_;
};

}  // namespace cluehunt::VARIANT
