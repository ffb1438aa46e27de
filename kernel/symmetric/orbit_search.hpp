// Lists the irreducible automorphic puzzles that hold a given one, and a few more orbits of clues.
//
// A morph takes a clue's witnesses to those of its image, so only the first clue of each orbit has
// to be tested. The witnesses themselves need not be automorphic. A spare clue stays spare when
// others are added, so the search goes on only from puzzles that are irreducible, and only with the
// orbits that left the puzzle before them so. Most orbits fail by the solver's rules alone, on
// boards that are made once for each clue.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "base/wanted.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/solver.hpp"
#include "solve/verdict.hpp"
#include "symmetric/automorphism.hpp"

namespace cluehunt::VARIANT {

// It keeps its memory between searches, and is for one thread.
class OrbitSearch {
 public:
  OrbitSearch(const Automorphism& morph, const Wanted& wanted, WorkCounter& work)
      : morph_(morph), wanted_(wanted), work_(work) {}

  // Calls `take(puzzle, solutions)` for each wanted result that has an automorphic solution. The
  // results are the irreducible `base` with up to `most` orbits, none of whose clues is `barred`.
  template <class Take>
  void run(const Puzzle& base, const Places& barred, int most, Take&& take) {
    solutions_.clear();
    morph_.each_solution(base, work_, [&](const Board& solved) {
      solutions_.push_back(solved.places());
      return true;
    });
    if (solutions_.empty()) return;
    clues_ = Places::of(puzzle_ = base);
    tests_.clear();
    for (auto& grids : witnesses_) grids.clear();
    (clues_ & morph_.leaders()).each([&](int clue) { add_test(clue); });
    std::ranges::sort(tests_, {}, &Test::open);
    extend(0, 0, morph_.leaders() - barred - clues_, most, take);
  }

 private:
  // A clue, and the propagated board whose solutions are its witnesses.
  struct Test {
    Board board;
    int cell, open;  // A board with few `open` candidates is the likeliest to lose its solutions.
  };

  void add_test(int clue) {
    Board board = witness_board(puzzle_, Places::cell_of(clue));
    board.propagate();
    tests_.push_back({board, Places::cell_of(clue), board.open_places().size()});
  }

  // The automorphic solutions of `puzzle_` start at `first_solution`, and its tests at
  // `first_test`. Both lists are stacks, with one run of entries for each added orbit.
  template <class Take>
  void extend(std::size_t first_solution, std::size_t first_test, const Places& allowed, int most,
              Take& take) {
    const u64 limit = wanted_.most_solutions[clues_.size()];
    const u64 solutions = limit ? count_solutions(Board(puzzle_), limit + 1, work_) : 0;
    if (limit && solutions <= limit) take(puzzle_, solutions);
    if (!most || solutions == 1) return;
    const std::size_t solutions_end = solutions_.size(), tests_end = tests_.size();
    Places left = leaving_irreducible(first_solution, first_test, allowed);
    Places(left).each([&](int leader) {
      left.erase(leader);
      const Places orbit = morph_.orbit(leader);
      set_clues(clues_ | orbit);
      const int more = left ? most - 1 : 0;
      if (more) push_entries(first_solution, first_test, leader);
      extend(solutions_end, tests_end, left, more, take);
      set_clues(clues_ - orbit);
      solutions_.resize(solutions_end);
      tests_.erase(tests_.begin() + tests_end, tests_.end());
    });
  }

  // Returns the leaders of the `allowed` orbits that can be added, one at a time.
  Places leaving_irreducible(std::size_t first_solution, std::size_t first_test, Places allowed) {
    Places in_solutions{}, in_boards = kAllPlaces;
    const auto tests = std::span(tests_).subspan(first_test);
    for (const Places& grid : std::span(solutions_).subspan(first_solution)) in_solutions |= grid;
    for (const Test& test : tests) in_boards &= test.board.places();
    Board own(puzzle_);
    own.propagate();
    Places passed{};
    (allowed & in_solutions & in_boards & own.open_places()).each([&](int leader) {
      const Places orbit = morph_.orbit(leader), with = clues_ | orbit;
      const auto passes = [&](const Test& test) { return has_witness(test, leader, with); };
      if (!orbit.within(in_boards) || !std::ranges::all_of(tests, passes)) return;
      if (is_needed(with.puzzle(), Places::cell_of(leader), work_)) passed.insert(leader);
    });
    return passed;
  }

  // Says whether the test's clue is still needed in the puzzle `with` one more orbit.
  bool has_witness(const Test& test, int leader, Places with) {
    const int own = Places::index(test.cell, puzzle_[test.cell] - 1);
    with.erase(own);
    std::vector<Places>& known = witnesses_[test.cell];
    work_.add(1 + known.size() / 256);
    const auto fits = [&](const Places& grid) { return with.within(grid) && !grid.has(own); };
    if (std::any_of(known.rbegin(), known.rend(), fits)) return true;
    Board board = test.board;
    morph_.place(board, leader);
    return !each_solution(board, work_, [&](const Board& solved) {
      known.push_back(solved.places());
      return false;
    });
  }

  // Pushes the solutions and the tests of `puzzle_`, which has just gained the orbit of `leader`.
  void push_entries(std::size_t first_solution, std::size_t first_test, int leader) {
    for (std::size_t at = first_solution, end = solutions_.size(); at < end; ++at) {
      if (solutions_[at].has(leader)) solutions_.push_back(solutions_[at]);
    }
    const std::size_t end = tests_.size();
    for (std::size_t at = first_test; at < end; ++at) {
      Test test = tests_[at];
      morph_.place(test.board, leader);
      test.board.propagate();
      tests_.push_back(test);
    }
    add_test(leader);
  }

  void set_clues(const Places& clues) { puzzle_ = (clues_ = clues).puzzle(); }

  const Automorphism& morph_;
  const Wanted& wanted_;
  WorkCounter& work_;
  Puzzle puzzle_;  // The base, with the orbits added so far.
  Places clues_;   // The same, as candidates.
  std::vector<Places> solutions_;
  std::vector<Test> tests_;
  std::vector<Places> witnesses_[81];  // By cell: the witnesses that this search has found.
};

}  // namespace cluehunt::VARIANT
