// Random numbers and random grids that are the same on every machine.
//
// The standard library's distributions differ between its makers, so the few that we need are here.
// Every attempt at a puzzle has a stream of its own. So the results do not depend on which thread
// makes which attempt.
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

  // Returns about half of the candidates. A solver that prefers them guesses at random.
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

// Any grid may come, though they are not all equally likely.
inline Puzzle random_grid(Random& random, WorkCounter& work) {
  // These three boxes share no row or column. However they are filled, there is a grid.
  Puzzle grid{};
  for (int corner : {0, 30, 60}) {
    const auto digits = random.order<9>();
    for (int at = 0; at < 9; ++at) grid[corner + 9 * (at / 3) + at % 3] = digits[at] + 1;
  }
  const Places preferred = random.candidates();
  const auto keep = [&](const Board& solved) { return grid = solved.grid(), false; };
  each_solution(Board(grid), work, keep, &preferred);
  // The solver still leans towards the low digits, so they are renamed.
  const auto names = random.order<9>();
  for (u8& digit : grid) digit = names[digit - 1] + 1;
  return grid;
}

}  // namespace cluehunt::VARIANT
