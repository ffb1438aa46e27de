// Rates a puzzle by its trial-and-error depth, and by the length of braid that it needs at that
// depth. docs/reference/vocabulary.md defines both.
//
// The depth is how deeply trials must be nested to solve the puzzle with singles. The length is
// that of the shortest braids that can replace the innermost trials. Each figure is found by
// strengthening the rule one step at a time, starting from the state in which the weaker rule got
// stuck. Finding a depth takes up to a millisecond, and finding a length takes from 0.1 ms to 0.1
// s.
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "rating/eliminator.hpp"
#include "rating/variables.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/singles.hpp"
#include "solve/solver.hpp"

namespace cluehunt::VARIANT {

// The values of `Rating::depth` for puzzles that are not unique.
inline constexpr std::int8_t kNoSolution = -1, kSeveralSolutions = -2;

struct Rating {
  std::int8_t depth;
  std::int8_t length;  // The rating called `b` at depth 0 or 1, `bxb` at 2, and `bxbb` at 3.
};

// Rates a unique puzzle whose `packing` fits in `Words` 64-bit words. `grid` is its solution, and
// `most` is as in `rate`.
template <int Words>
Rating rate_packed(const Packing& packing, const Places& grid, Rating most, WorkCounter& work) {
  const Variables<Words> variables(packing);
  auto state = variables.start(), stuck = state, solution = state;
  for (int candidate = 0; candidate < packing.count; ++candidate) {
    if (!grid.has(packing.indices[candidate])) variables.erase(solution, candidate);
  }
  Rating rating{};
  for (Eliminator<Words> trials(variables, solution, work); !variables.is_solved(state);) {
    stuck = state;
    if (++rating.depth == most.depth) return rating;
    trials.close(state, {rating.depth, 0});
  }
  if (!most.length) return rating;
  for (Eliminator<Words> braids(variables, solution, work); !variables.is_solved(stuck);) {
    if (++rating.length == most.length) break;
    braids.close(stuck, {rating.depth - 1, rating.length});
  }
  return rating;
}

// Returns the puzzle's rating. It stops once the depth or the length reaches its limit in `most`,
// so a figure at its limit means "at least this". The length is left at 0 if the depth reaches
// `most.depth`, or if `most.length` is 0.
inline Rating rate(const Puzzle& puzzle, Rating most, WorkCounter& work) {
  Puzzle grid;
  const u64 solutions = count_solutions(Board(puzzle), 2, work, &grid);
  if (solutions != 1) return {solutions ? kSeveralSolutions : kNoSolution, 0};
  Singles singles(puzzle);
  singles.propagate();
  if (singles.solved()) return {};
  const Packing packing(singles.open_places());
  const Places solution = Places::of(grid);
  if (packing.words <= 16) return rate_packed<16>(packing, solution, most, work);
  if (packing.words <= 24) return rate_packed<24>(packing, solution, most, work);
  return rate_packed<Packing::kMostWords>(packing, solution, most, work);
}

}  // namespace cluehunt::VARIANT
