// Twins: keep the solution where the puzzle is blank, and fill its clue cells in every other way.
// Each filling leaves the same digits to the blank cells of each row, column and box, so it is
// unique as the puzzle is. Only minimality needs checking.
#pragma once

#include "canon.hpp"
#include "verdict.hpp"

namespace cluehunt::VARIANT {

// The minimal twins of each unique puzzle. One with more than `limit` twins is left unfinished.
inline Finds find_twins(Puzzles puzzles, u64 limit, Pulse& pulse) {
  Finds finds;
  Canonicaliser canonicaliser;
  for (u32 source = 0; source < puzzles.size(); ++source) {
    const Puzzle& puzzle = puzzles[source];
    Puzzle rest;
    if (count_solutions(Board(puzzle), 2, pulse, &rest) != 1) continue;
    for (int cell = 0; cell < 81; ++cell) rest[cell] -= puzzle[cell];
    if (count_solutions(Board(rest), limit + 2, pulse) > limit + 1) {
      finds.give_up(source);
      continue;
    }
    each_solution(Board(rest), pulse, [&](const Board& solved) {
      Puzzle twin = solved.grid();
      for (int cell = 0; cell < 81; ++cell) twin[cell] -= rest[cell];
      if (twin != puzzle && all_needed(twin, pulse))
        finds.add(canonicaliser.subcanon(twin), source);
      return true;
    });
  }
  return finds;
}

}  // namespace cluehunt::VARIANT
