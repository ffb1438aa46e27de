// The solver: it visits, counts or lists the solutions of a puzzle.
//
// It is a backtracking search. It propagates the `Board`, guesses a digit in one cell, and recurses
// on a copy of the board. Then it forbids that guess and continues. An ordinary puzzle takes a few
// microseconds, and the hardest take some tens of microseconds (docs/how-it-works/figures.md).
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

// Calls `visit(solved board)` for each solution, until `visit` returns false. Returns false if
// `visit` stopped the search, and true otherwise. When it guesses in a cell, it tries the
// `preferred` candidates first.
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

// Counts the solutions, and stops at `limit`, which must be at least 1. If `first` is not null and
// there is a solution, the first solution found is stored in `*first`.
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

// Returns up to `limit` solutions that use no forbidden candidate. A candidate is forbidden if
// `forbidden[9 * cell + digit]` is not 0, with digits counted from 0.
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
