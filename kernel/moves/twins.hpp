// Twins: keep the solution where the puzzle is blank, and fill its clue cells in every other way.
//
// Each filling leaves the same digits to the blank cells of each row, column and box, so a twin has
// as many solutions as the puzzle. One search by the solver lists them all, and it only remains to
// check that no clue is spare. The answer for a clue is the same in every twin that has it, so the
// solver is asked once for each cell and digit.
#pragma once

#include "base/cancellation.hpp"
#include "base/finds.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/solver.hpp"
#include "solve/verdict.hpp"

namespace cluehunt::VARIANT {

// Checks the twins of one puzzle for spare clues. A witness of a clue fills the blank cells and the
// clue's own. The other clues only decide which digits are left for each row, column and box, and
// that is the same in every twin.
class TwinJudge {
 public:
  // The `needed` clues are already known to be needed, in the puzzle or in some twin.
  explicit TwinJudge(const Places& needed = {}) : needed_(needed) {}

  bool all_needed(const Puzzle& twin, WorkCounter& work) {
    const Places clues = Places::of(twin);
    while (!(clues & spare_) && !clues.within(needed_)) {
      const int clue = (clues - needed_).next();
      (is_needed(twin, Places::cell_of(clue), work) ? needed_ : spare_).insert(clue);
    }
    return !(clues & spare_);
  }

  // The clues that have turned out to be spare so far.
  const Places& spare() const { return spare_; }

 private:
  Places needed_, spare_{};
};

// Calls `take(twin)` for each twin. A puzzle with no solution has none. Returns false if there
// are more than `limit`, in which case some may already have been taken.
template <class Take>
bool each_twin(const Puzzle& puzzle, u64 limit, WorkCounter& work, Take&& take) {
  Puzzle rest;
  if (!count_solutions(Board(puzzle), 1, work, &rest)) return true;
  for (int cell = 0; cell < 81; ++cell) rest[cell] -= puzzle[cell];
  // After so many fillings they are all counted, which is quicker than taking them only to give up.
  // The puzzle itself is one of the fillings.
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

// Lists the irreducible twins of each puzzle, or with `redundant_too` all of them. They have their
// source's pattern, and are not in canonical form. A source with over `limit` is left unfinished.
inline Finds find_twins(Puzzles puzzles, bool redundant_too, u64 limit, WorkCounter& work) {
  Finds finds;
  for (u32 source = 0; source < puzzles.size(); ++source) {
    TwinJudge judge;
    const bool finished = each_twin(puzzles[source], limit, work, [&](const Puzzle& twin) {
      if (redundant_too || judge.all_needed(twin, work)) finds.add(twin, source);
    });
    if (!finished) finds.give_up(source);
  }
  return finds;
}

}  // namespace cluehunt::VARIANT
