// Lists a puzzle's swaps. A swap refills one minimal unavoidable set of the solution, and takes the
// new grid's digits in the puzzle's clue cells.
//
// A swap has its source's pattern, but unlike a twin it may have several solutions, so each swap
// costs a run of the solver. A unique swap may have spare clues, and listing the minimal puzzles
// inside it can cost far more than finding it did.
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

// Calls `take(swap, its solution)` for each unique swap, for as long as `take` returns true.
// Returns false if `take` stopped the search. It refills the unavoidable sets of up to `size`
// cells, and those of any size within two rows, two columns or two digits. A puzzle that is not
// unique has no swaps.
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

// Lists the unique swaps of each puzzle, not in canonical form. If `least` is given, it instead
// lists the minimal puzzles of at least `least` clues inside those swaps. A puzzle that would then
// take the total number of results past `limit` is marked as unfinished.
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
