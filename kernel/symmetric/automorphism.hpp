// An automorphism, which is a morph that leaves a puzzle unchanged, and a solver that finds only
// the grids which that morph leaves unchanged. Such puzzles and grids are called automorphic.
//
// A morph moves the cells and renames the digits, so it maps each candidate to a candidate. A
// candidate and its repeated images form an orbit, and an automorphic puzzle is a union of orbits.
// The search works as the ordinary solver does, but each guess places or forbids a whole orbit.
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/verdict.hpp"

namespace cluehunt::VARIANT {

// A morph, as a permutation of the candidates. A candidate is named by its index in a `Places`.
class Automorphism {
 public:
  // `cells` gives the image of each cell, and `digits` that of each digit. Digits count from 0
  // here.
  Automorphism(const std::array<u8, 81>& cells, const std::array<u8, 9>& digits) {
    kAllPlaces.each([&](int index) {
      images_[index] =
          Places::index(cells[Places::cell_of(index)], digits[Places::digit_of(index)]);
    });
    kAllPlaces.each([&](int index) {
      const Places members = orbit(index);
      if (members.cells().size() < members.size() || has_clash(members.puzzle())) return;
      possible_.insert(index);
      if (members.next() == index) leaders_.insert(index);
    });
  }

  // Calls `take(member)` for the candidate `index`, and for each other member of its orbit.
  template <class Take>
  void each_member(int index, Take&& take) const {
    int member = index;
    do take(member);
    while ((member = images_[member]) != index);
  }

  Places orbit(int index) const {
    Places members{};
    each_member(index, [&](int member) { members.insert(member); });
    return members;
  }

  // Returns one candidate, the "leader", from each orbit whose members do not clash with each
  // other.
  const Places& leaders() const { return leaders_; }

  // Returns the puzzle's board, without the candidates whose orbits have members that clash.
  Board board_of(const Puzzle& puzzle) const { return Board(Board(puzzle).places() & possible_); }

  // `place` and `forbid` apply the `Board` function of that name to the whole orbit of `index`.
  void place(Board& board, int index) const {
    each_member(index, [&](int at) { board.place(Places::cell_of(at), Places::digit_of(at)); });
  }
  void forbid(Board& board, int index) const {
    each_member(index, [&](int at) { board.forbid(Places::cell_of(at), Places::digit_of(at)); });
  }

  // Calls `visit(solved board)` for each automorphic solution of an automorphic `puzzle`, for as
  // long as `visit` returns true. Returns false if `visit` stopped the search.
  template <class Visit>
  bool each_solution(const Puzzle& puzzle, WorkCounter& work, Visit&& visit) const {
    return search(board_of(puzzle), work, visit);
  }

 private:
  template <class Visit>
  bool search(Board board, WorkCounter& work, Visit& visit) const {
    while (board.propagate()) {
      if (board.solved()) return visit(board);
      work.add();
      const int cell = board.branching_cell();
      const int guess = Places::index(cell, board.first_candidate(cell, nullptr));
      Board trial = board;
      place(trial, guess);
      if (!search(trial, work, visit)) return false;
      forbid(board, guess);
    }
    return true;
  }

  std::array<u16, Places::kIndices> images_{};
  Places possible_{}, leaders_{};
};

}  // namespace cluehunt::VARIANT
