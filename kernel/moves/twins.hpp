// Lists a puzzle's twins. A twin keeps the solution's digits in the blank cells, and fills the clue
// cells in another way.
//
// Every such filling leaves the same digits for the blank cells of each row, column and box, so a
// twin has as many solutions as the puzzle. One search by the solver lists all the twins, and it
// only remains to check them for spare clues. Whether a clue is spare is the same in every twin
// that has that clue, so the solver is asked only once for each cell and digit.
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

// Checks the twins of one puzzle for spare clues, and caches the answer for each cell and digit.
// That is sound because a witness of a clue only has to refill the blank cells and the clue's own
// cell. The other clues matter only through the digits that they leave for each row, column and
// box, and those are the same in every twin that has the clue.
class TwinJudge {
 public:
  // `needed` holds the clues that are already known to be needed, in the puzzle or in some twin.
  explicit TwinJudge(const Places& needed = {}) : needed_(needed) {}

  bool all_needed(const Puzzle& twin, WorkCounter& work) {
    const Places clues = Places::of(twin);
    while (!(clues & spare_) && !clues.within(needed_)) {
      const int clue = (clues - needed_).next();
      (is_needed(twin, Places::cell_of(clue), work) ? needed_ : spare_).insert(clue);
    }
    return !(clues & spare_);
  }

  // Returns the clues that have turned out to be spare so far.
  const Places& spare() const { return spare_; }

 private:
  Places needed_, spare_{};
};

// Calls `take(twin)` for each twin. A puzzle with no solution has no twins. Returns false if there
// are more than `limit` twins, in which case `take` may already have been called for some.
template <class Take>
bool each_twin(const Puzzle& puzzle, u64 limit, WorkCounter& work, Take&& take) {
  Puzzle rest;
  if (!count_solutions(Board(puzzle), 1, work, &rest)) return true;
  for (int cell = 0; cell < 81; ++cell) rest[cell] -= puzzle[cell];
  // On reaching `suspicious` fillings, we first count them all against `limit`. That is quicker
  // than passing each to `take` only to give up later. The puzzle itself is one of the fillings.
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

// Lists the irreducible twins of each puzzle, or all its twins if `redundant_too` is set. They have
// their source's pattern, and are not in canonical form. A puzzle with more than `limit` twins is
// marked as unfinished.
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
