// Remembers pairs of solutions of one base puzzle, to prove without the solver that many ways of
// adding clues to it still leave several solutions.
//
// If two solutions agree in some blank cells, then adding those digits as clues leaves both
// solutions. So one pair from the solver rules out a filling of nearly every small set of cells.
// For each candidate we keep a bit mask of the pairs in which both solutions have it. Testing a
// filling is an AND of the masks of its added clues.
#pragma once

#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

class SolutionPairs {
 public:
  // Sets the cells whose digits `has_one_for` looks at. The stored pairs are kept.
  void start(Cells free) {
    free_.clear();
    while (free) free_.push_back(free.pop());
  }

  // Stores a pair, unless `kMostPairs` are stored. `shared` holds the candidates that both of its
  // solutions have.
  void add(const Places& shared) {
    if (count_ == kMostPairs) return;
    if (count_ % 64 == 0) blocks_.emplace_back();
    const u64 bit = u64{1} << count_++ % 64;
    shared.each([&](int index) { blocks_.back()[index] |= bit; });
  }

  // Says whether both solutions of some stored pair have the digits of `puzzle` in the free cells.
  bool has_one_for(const Puzzle& puzzle) const {
    return std::ranges::any_of(blocks_, [&](const Block& block) {
      u64 pairs = ~u64{0};
      for (int cell : free_) pairs &= block[Places::index(cell, puzzle[cell] - 1)];
      return pairs;
    });
  }

 private:
  using Block = std::array<u64, Places::kIndices>;  // For each candidate: the bits of 64 pairs.
  static constexpr int kMostPairs = 8192;           // Testing more would take as long as solving.

  std::vector<Block> blocks_;
  std::vector<u8> free_;
  int count_ = 0;
};

}  // namespace cluehunt::VARIANT
