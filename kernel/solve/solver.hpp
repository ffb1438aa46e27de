// The solver. It works on all digits and bands at once, without a branch or a table.
//
// A digit takes one three-cell segment of each row and each box of a band, which leaves it six
// ways through. Dropping the segments on none of them, and likewise down each stack, covers hidden
// singles and locked candidates. Naked singles are found across the digits. The search branches on
// a cell with two candidates where there is one.
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

// Shows each solution to `visit` while it returns true. False if it was stopped. Where it has to
// guess, it tries `preferred` candidates first.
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

// Counts up to `limit`, which is at least 1. `first` gets the first solution, if there is one.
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

// Up to `limit` solutions that avoid the candidates flagged at `forbidden[9 * cell + digit]`.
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
