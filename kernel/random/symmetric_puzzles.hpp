// Makes a random minimal puzzle with a symmetric pattern, usually of 21 to 24 clues. The pattern is
// a union of orbits, where an orbit is a cell together with its images under the symmetry.
//
// Deleting whole orbits from a grid gives a minimal puzzle only once in fifty times, because an
// orbit has to stay if any of its clues is needed. A puzzle with fewer clues is far likelier to be
// minimal. So we start from an empty puzzle and add orbits of clues, each time the best of eight
// random ones: the orbit that leaves the fewest candidates. At about 21 clues few solutions are
// left. Listing them shows every way in which one last orbit of one or two clues makes the puzzle
// unique, and we test those puzzles for minimality. The price is that the results have about one
// clue fewer than puzzles that come from a grid.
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

// One attempt at a puzzle. With orbits of two cells, about one attempt in five succeeds.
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
  static constexpr int kFreeClues = 4;    // Below this many clues, any orbit that fits will do.
  static constexpr int kChoices = 8;      // After that, the best of this many orbits is added.
  static constexpr int kMostTries = 100;  // The most random orbits drawn for one addition.
  static constexpr int kBaseClues = 21;   // Orbits are added until the clues reach this number.
  static constexpr int kMostListed = 96;  // A draft with this many solutions is given up.
  // With fewer possible last orbits than this, listing solutions does not pay, and the draft
  // succeeds only if it is minimal already.
  static constexpr int kFewestPairs = 8;
  static constexpr int kCandidatesPerClue = 15;  // About how many candidates a clue removes.

  // A puzzle under construction, with its propagated board and its number of clues.
  struct Draft {
    Puzzle puzzle;
    Board board;
    int clues;

    // Scores the draft, where lower is better. It counts the candidates left, plus a charge for
    // each clue, so that a large orbit does not win merely by having more clues.
    int looseness() const { return board.places().size() + kCandidatesPerClue * clues; }
  };

  // Returns the best of several random extensions of `draft` by one orbit, or nothing if none fits.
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

  // Returns `draft` with random digits in a random orbit. Returns nothing if the solver's rules
  // have already settled a cell of the orbit, so that a clue there would be spare, or if they meet
  // a contradiction.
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

  // Returns `draft` if it is minimal, or else a minimal puzzle that adds one orbit of one or two
  // cells to it. Returns nothing if it finds neither.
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

  // Looks for digits for the one or two blank cells of `pair` that make `puzzle` minimal. If there
  // are any, it leaves them in `puzzle` and returns true. `solutions_` must list all the solutions
  // of `puzzle`.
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
