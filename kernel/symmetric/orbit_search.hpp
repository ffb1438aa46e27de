// Lists the irreducible automorphic puzzles that add a few orbits of clues to a given base puzzle.
//
// A witness of a clue is a grid that contradicts that clue and no other, which proves it needed.
// The automorphism maps a clue's witnesses to those of its image, so only one clue of each orbit,
// its leader, has to be tested. The witnesses themselves need not be automorphic.
//
// A spare clue stays spare when more clues are added. So the search extends only irreducible
// puzzles, and an orbit that fails at one depth is not tried at the depths below. Most orbits are
// rejected by the solver's rules alone, on boards that are built once for each clue.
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

// A search for one thread. It reuses its buffers from one `run` to the next.
class OrbitSearch {
 public:
  OrbitSearch(const Automorphism& morph, const Wanted& wanted, WorkCounter& work)
      : morph_(morph), wanted_(wanted), work_(work) {}

  // Adds up to `most` orbits to the irreducible `base`, using no candidate in `barred`. Calls
  // `take(puzzle, number of solutions)` for each result that is irreducible, is wanted, and has an
  // automorphic solution. `base` itself counts as a result.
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
  // The test of whether the clue in `cell` is needed. The solutions of the propagated `board` are
  // that clue's witnesses. `open` counts the candidates of the board's unsettled cells. A board
  // with few is the likeliest to lose its solutions, so the base's tests are sorted by it.
  struct Test {
    Board board;
    int cell, open;
  };

  void add_test(int clue) {
    Board board = witness_board(puzzle_, Places::cell_of(clue));
    board.propagate();
    tests_.push_back({board, Places::cell_of(clue), board.open_places().size()});
  }

  // Reports `puzzle_` if it is wanted, and then adds up to `most` more orbits, whose leaders are in
  // `allowed`. `solutions_` and `tests_` are stacks, with a run of entries for each depth. The
  // automorphic solutions of `puzzle_` start at `first_solution`, and its tests at `first_test`.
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

  // Returns each leader in `allowed` whose orbit, when added alone to `puzzle_`, leaves the puzzle
  // irreducible and with an automorphic solution.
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

  // Says whether the clue of `test` is still needed once the orbit of `leader` is added. `with`
  // holds all the clues, including that orbit. Cached witnesses are tried before the solver.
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
  Places clues_;   // The clues of `puzzle_`, as candidates.
  std::vector<Places> solutions_;
  std::vector<Test> tests_;
  std::vector<Places> witnesses_[81];  // For each cell: the witnesses found in this `run`.
};

}  // namespace cluehunt::VARIANT
