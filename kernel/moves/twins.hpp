// Twins: keep the solution where the puzzle is blank, and fill its clue cells in every other way.
// Each filling leaves the same digits to the blank cells of each row, column and box, so it is
// unique as the puzzle is. Only minimality needs checking.
#pragma once

#include "base/cancellation.hpp"
#include "base/finds.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/board.hpp"
#include "solve/solver.hpp"
#include "solve/verdict.hpp"

namespace cluehunt::VARIANT {

// Shows `take` each twin of a unique puzzle. False, and soon, if there are more than `limit`.
template <class Take>
bool each_twin(const Puzzle& puzzle, u64 limit, WorkCounter& work, Take&& take) {
  Puzzle rest;
  if (count_solutions(Board(puzzle), 2, work, &rest) != 1) return true;
  for (int cell = 0; cell < 81; ++cell) rest[cell] -= puzzle[cell];
  const u64 suspicious = std::min<u64>(limit + 2, 4096);
  u64 fillings = 0;
  return each_solution(Board(rest), work, [&](const Board& solved) {
    if (++fillings == suspicious && count_solutions(Board(rest), limit + 2, work) > limit + 1) {
      return false;
    }
    Puzzle twin = solved.grid();
    for (int cell = 0; cell < 81; ++cell) twin[cell] -= rest[cell];
    if (twin != puzzle) take(twin);
    return true;
  });
}

// The twins as they stand in their source's cells. A source with over `limit` is left unfinished.
inline Finds find_twins(Puzzles puzzles, bool redundant_too, u64 limit, WorkCounter& work) {
  Finds finds;
  SpareClueFinder finder;
  for (u32 source = 0; source < puzzles.size(); ++source) {
    const bool finished = each_twin(puzzles[source], limit, work, [&](const Puzzle& twin) {
      if (redundant_too || finder.all_needed(twin, work)) finds.add(twin, source);
    });
    if (!finished) finds.give_up(source);
  }
  return finds;
}

}  // namespace cluehunt::VARIANT
