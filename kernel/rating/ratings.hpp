// A puzzle's trial-and-error depth, and the length of braid that it needs at that depth.
//
// docs/hardness.md defines both. Each is found by raising the rule one step at a time, from the
// state in which the last rule was stuck. A depth takes up to a millisecond, and a length from a
// tenth of one to a tenth of a second.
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

// The depths of puzzles that are not unique.
inline constexpr std::int8_t kNoSolution = -1, kSeveralSolutions = -2;

struct Rating {
  std::int8_t depth;
  std::int8_t length;  // `b` at depth 0 or 1, `bxb` at depth 2, and `bxbb` at depth 3.
};

// Rates a unique puzzle, whose variables fit so many words.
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

// Counts neither figure further than `most` has it. At the most depth, the length is left at 0.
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
