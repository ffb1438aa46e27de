// A morph that leaves some puzzles unchanged, and the search for the grids that it leaves so.
//
// It moves the cells and renames the digits, so it takes each candidate to another. A candidate and
// its images form an orbit, and an automorphic puzzle is a union of orbits. The search is the
// solver's, except that it places or forbids a whole orbit with each guess.
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/verdict.hpp"

namespace cluehunt::VARIANT {

// Candidates are named by their indices in a `Places`.
class Automorphism {
 public:
  // The arrays give the image of each cell, and of each digit. Digits count from 0 here.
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

  // Calls `take(member)` for the candidate itself, and for each of its images.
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

  // The first member of each orbit whose members do not clash.
  const Places& leaders() const { return leaders_; }

  // The puzzle's board, without the candidates that clash with their own images.
  Board board_of(const Puzzle& puzzle) const { return Board(Board(puzzle).places() & possible_); }

  // These do for a whole orbit what the board's functions do for one candidate.
  void place(Board& board, int index) const {
    each_member(index, [&](int at) { board.place(Places::cell_of(at), Places::digit_of(at)); });
  }
  void forbid(Board& board, int index) const {
    each_member(index, [&](int at) { board.forbid(Places::cell_of(at), Places::digit_of(at)); });
  }

  // Calls `visit(solved board)` for each automorphic solution of an automorphic puzzle, for as long
  // as that returns true. Returns false if `visit` stopped the search.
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
