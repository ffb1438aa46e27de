// The solver: it visits, counts or lists the solutions of a puzzle.
//
// It draws every conclusion that the `Board` can, guesses a digit in one cell, and searches on from
// a copy. Then it forbids that guess and goes on. An ordinary puzzle takes a few microseconds, and
// the hardest some tens (docs/performance.md).
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

// Calls `visit(solved board)` for each solution, for as long as that returns true. Returns false if
// `visit` stopped the search. Where it has to guess, it tries the `preferred` candidates first.
template <class Visit>
bool each_solution(Board board, WorkCounter& work, Visit&& visit,
                   const Places* preferred = nullptr) {
  while (board.propagate()) {
    if (board.solved()) return visit(board);
    work.add();
    const int cell = board.branching_cell(), digit = board.first_candidate(cell, preferred);
    Board trial = board;
    trial.place(cell, digit);
    if (!each_solution(trial, work, visit, preferred)) return false;
    board.forbid(cell, digit);
  }
  return true;
}

// Counts the solutions up to `limit`, which is at least 1. `first` gets the first one, if any.
inline u64 count_solutions(const Board& board, u64 limit, WorkCounter& work,
                           Puzzle* first = nullptr) {
  u64 count = 0;
  work.add();
  each_solution(board, work, [&](const Board& solved) {
    if (first && count == 0) *first = solved.grid();
    return ++count < limit;
  });
  return count;
}

// Lists up to `limit` solutions that avoid the candidates flagged at `forbidden[9 * cell + digit]`.
// Digits count from 0 there.
inline std::vector<Puzzle> list_solutions(const Puzzle& puzzle, const u8* forbidden, u64 limit,
                                          WorkCounter& work) {
  Board board(puzzle);
  for (int candidate = 0; candidate < 729; ++candidate) {
    if (forbidden[candidate]) board.forbid(candidate / 9, candidate % 9);
  }
  std::vector<Puzzle> grids;
  each_solution(board, work, [&](const Board& solved) {
    grids.push_back(solved.grid());
    return grids.size() < limit;
  });
  return grids;
}

}  // namespace cluehunt::VARIANT
