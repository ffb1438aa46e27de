// Random numbers and random grids that are the same on every machine.
//
// The distributions of the standard library differ between implementations, so the few that we need
// are written here. Each attempt at a puzzle has its own stream of numbers, so the results do not
// depend on which thread makes which attempt.
//
// This folder has four methods for minimal puzzles, and core/constraints.py chooses between them.
// None draws evenly from all minimal puzzles, so their results are no basis for statistics.
//
//   Request                                   Method               Usual number of clues
//   No symmetry or pattern                    `random_minimal`     22 to 27
//   A symmetry                                `SymmetricAttempt`   21 to 24
//   A pattern                                 `Annealer`           The pattern's
//   A symmetry, and sizes that leave out 24   `anneal_on_orbits`   20 to 30
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/solver.hpp"

namespace cluehunt::VARIANT {

// The generator SplitMix64 (Steele, Lea and Flood, 2014).
class Random {
 public:
  Random(u64 seed, u64 stream) : state_(mixed(mixed(seed) + stream)) {}

  u64 next() { return mixed(state_ += 0x9E3779B97F4A7C15); }

  // Returns a number from 0 to `count` - 1.
  u32 below(u32 count) { return (next() >> 32) * count >> 32; }

  template <class Items>
  void shuffle(Items& items) {
    for (u32 at = 1; at < items.size(); ++at) std::swap(items[at], items[below(at + 1)]);
  }

  // Returns the numbers from 0 to `Count` - 1 in a random order.
  template <int Count>
  std::array<u8, Count> order() {
    std::array<u8, Count> numbers;
    for (int at = 0; at < Count; ++at) numbers[at] = at;
    shuffle(numbers);
    return numbers;
  }

  // Returns a random half, roughly, of the 729 candidates. A solver that is told to try these first
  // makes random guesses.
  Places candidates() {
    Places some = kAllPlaces;
    for (int at = 0; at < Places::kWords; ++at) some.words[at] &= next();
    return some;
  }

 private:
  static u64 mixed(u64 bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

  u64 state_;
};

// Returns a random full grid. Any grid can come up, but they are not all equally likely.
inline Puzzle random_grid(Random& random, WorkCounter& work) {
  // The three boxes on the diagonal share no row or column, and any filling of them can be
  // completed to a grid.
  Puzzle grid{};
  for (int corner : {0, 30, 60}) {
    const auto digits = random.order<9>();
    for (int at = 0; at < 9; ++at) grid[corner + 9 * (at / 3) + at % 3] = digits[at] + 1;
  }
  const Places preferred = random.candidates();
  const auto keep = [&](const Board& solved) { return grid = solved.grid(), false; };
  each_solution(Board(grid), work, keep, &preferred);
  // The solver's guesses still favour low digits, so the digits are renamed at random.
  const auto names = random.order<9>();
  for (u8& digit : grid) digit = names[digit - 1] + 1;
  return grid;
}

}  // namespace cluehunt::VARIANT
