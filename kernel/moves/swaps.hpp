// Swaps: refill one minimal unavoidable set of the solution, and read the clue cells.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/finds.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "moves/minimiser.hpp"
#include "moves/unavoidable.hpp"
#include "solve/board.hpp"
#include "solve/solver.hpp"

namespace cluehunt::VARIANT {

// Shows `take(swap, its solution)` each unique swap while it returns true. False if it was stopped.
template <class Take>
bool each_swap(const Puzzle& puzzle, int size, WorkCounter& work, Take&& take) {
  Puzzle solution;
  if (count_solutions(Board(puzzle), 2, work, &solution) != 1) return true;
  UnavoidableSets sets(solution);
  sets.add_up_to(size, work);
  sets.add_within_pairs(work);
  const Cells clues = clue_cells(puzzle);
  for (const Refill& refill : sets.refills(work)) {
    const Puzzle grid = refill.grid.puzzle(), swap = clues_at(grid, clues);
    if (count_solutions(Board(swap), 2, work) == 1 && !take(swap, grid)) return false;
  }
  return true;
}

// The unique swaps over sets of up to `size` cells and those within two rows, columns or digits,
// as they stand in their source's cells. With `least`: the minimal puzzles of at least so many
// clues inside them, and a source that takes their number past `limit` is left unfinished.
inline Finds find_swaps(Puzzles puzzles, int size, std::optional<int> least, u64 limit,
                        WorkCounter& work) {
  Finds finds;
  for (u32 source = 0; source < puzzles.size(); ++source) {
    const auto take = [&](const Puzzle& swap, const Puzzle& solution) {
      if (least) return add_minimal(swap, solution, *least, limit, source, finds, work);
      finds.add(swap, source);
      return true;
    };
    if (!each_swap(puzzles[source], size, work, take)) finds.give_up(source);
  }
  return finds;
}

}  // namespace cluehunt::VARIANT
