// Pairs of solutions of one base, which show that many of its fillings have several solutions.
//
// If two solutions agree in some blank cells, then those digits in those cells leave both. So one
// run of the solver settles a filling of nearly every set of cells. For each candidate we keep a
// bit for each pair that shares it, and a filling is tested by an AND of those bits.
#pragma once

#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

class SolutionPairs {
 public:
  // Starts on the fillings of these cells.
  void start(Cells free) {
    free_.clear();
    while (free) free_.push_back(free.pop());
  }

  // Takes in a pair, as the candidates that both its solutions have.
  void add(const Places& shared) {
    if (count_ == kMostPairs) return;
    if (count_ % 64 == 0) blocks_.emplace_back();
    const u64 bit = u64{1} << count_++ % 64;
    shared.each([&](int index) { blocks_.back()[index] |= bit; });
  }

  // Says whether both solutions of some pair have the puzzle's digits in the free cells.
  bool has_one_for(const Puzzle& puzzle) const {
    return std::ranges::any_of(blocks_, [&](const Block& block) {
      u64 pairs = ~u64{0};
      for (int cell : free_) pairs &= block[Places::index(cell, puzzle[cell] - 1)];
      return pairs;
    });
  }

 private:
  using Block = std::array<u64, Places::kIndices>;  // By candidate: a bit for each of 64 pairs.
  static constexpr int kMostPairs = 8192;           // Testing more would take as long as solving.

  std::vector<Block> blocks_;
  std::vector<u8> free_;
  int count_ = 0;
};

}  // namespace cluehunt::VARIANT
