// A template is one of the 46,656 ways to place a digit once in every row, column and box. This
// file lists a puzzle's templates, each with the clues that it contradicts.
//
// A template contradicts the clues of its own digit that it misses, and the clues of other digits
// that it covers. The number of those clues is its cost. Its cells and those clues are bits of the
// same two words, so one OR joins two templates, and a count of bits gives their joint cost. Clues
// are numbered by a `ClueOrder`.
//
//   low: cells 0..63 | high: cells 64..80, clues 0..46
//
// So a puzzle may have up to 47 clues. No minimal puzzle is known near a puzzle with more.
#pragma once

#include "base/bits.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/clue_order.hpp"

namespace cluehunt::VARIANT {

inline constexpr int kMostListedClues = 64 - kHighCells;

// One template, or the union of several.
struct Template {
  u64 low, high;

  Template operator|(Template other) const { return {low | other.low, high | other.high}; }
  Template operator^(Template other) const { return {low ^ other.low, high ^ other.high}; }

  Cells cells() const { return {low, high & kHighMask}; }
  // Returns a bit mask of the clues that the template contradicts.
  u64 clues() const { return high >> kHighCells; }
  int cost() const { return count_bits(clues()); }
};

// Lists a puzzle's templates that contradict at most a given number of clues. It builds them band
// by band. Bands have no clue in common, so their costs add up, and most templates are dropped
// before they are complete.
class TemplateMaker {
 public:
  TemplateMaker(const Puzzle& puzzle, const ClueOrder& order) {
    Template of_cell[81];
    for (int cell = 0; cell < 81; ++cell)
      of_cell[cell] = {Cells::of(cell).low, Cells::of(cell).high};
    for (int clue = 0; clue < order.size; ++clue) {
      const int cell = order.cells[clue];
      const Template clue_bit{0, u64{1} << (kHighCells + clue)};
      of_cell[cell] = of_cell[cell] | clue_bit;
      own_clues_[puzzle[cell]][cell / 27] = own_clues_[puzzle[cell]][cell / 27] | clue_bit;
    }
    for (int band = 0; band < 3; ++band) {
      for (int columns = 0; columns < 27; ++columns) {
        const Template* top = of_cell + 27 * band;
        const Template *a = top + columns % 3, *b = top + 3 + columns / 3 % 3,
                       *c = top + 6 + columns / 9;
        for (int way = 0; way < 6; ++way) {
          const auto& rows = kOrders[way];
          ways_[band][columns][way] = a[9 * rows[0]] | b[9 * rows[1]] | c[9 * rows[2]];
        }
      }
    }
  }

  // Calls `take(template)` for each template of `digit` that contradicts at most `budget` clues.
  // Digits count from 0 here.
  template <class Take>
  void each(int digit, int budget, Take&& take) const {
    Ways bands[3][27];
    for (int band = 0; band < 3; ++band) {
      for (int columns = 0; columns < 27; ++columns) {
        select(ways_[band][columns], own_clues_[digit + 1][band], budget, bands[band][columns]);
      }
    }
    for (const auto& columns : kColumnChoices) {
      const Ways &a = bands[0][columns[0]], &b = bands[1][columns[1]], &c = bands[2][columns[2]];
      if (a.least + b.least + c.least <= budget) combine(a, b, c, budget, take);
    }
  }

 private:
  // A "way" places a digit three times in one band. Given one column in each stack, there are six
  // ways. This holds the `size` of them that are within the budget, with their costs. `least` is
  // the lowest cost of all six.
  struct Ways {
    Template bits[6];
    int costs[6];
    int size, least;
  };

  // The 216 possibilities for sharing the nine columns out between the three bands. Each band gets
  // one column of each stack, and its three columns are encoded as a three-digit number in base 3.
  static constexpr auto kColumnChoices = [] {
    std::array<std::array<u8, 3>, 216> choices{};
    for (int index = 0; index < 216; ++index) {
      for (int band = 0; band < 3; ++band) {
        choices[index][band] = kOrders[index % 6][band] + 3 * kOrders[index / 6 % 6][band] +
                               9 * kOrders[index / 36][band];
      }
    }
    return choices;
  }();

  // Fills `ways` with the members of `all` that contradict at most `budget` clues, for the digit
  // whose clues in this band are `own_clues`. Each member of `all` has a bit for every clue that it
  // covers. The XOR clears the digit's own clues that are covered and sets those that are missed,
  // which leaves exactly the contradicted clues.
  static void select(const Template (&all)[6], Template own_clues, int budget, Ways& ways) {
    int size = 0, least = 81;
    for (const Template& way : all) {
      const Template bits = way ^ own_clues;
      const int cost = bits.cost();
      ways.bits[size] = bits;
      ways.costs[size] = cost;
      size += cost <= budget;
      least = std::min(least, cost);
    }
    ways.size = size;
    ways.least = least;
  }

  // Calls `take` for each template that joins one placement from each of the bands `a`, `b` and
  // `c`, and costs at most `budget` in all.
  template <class Take>
  static void combine(const Ways& a, const Ways& b, const Ways& c, int budget, Take& take) {
    for (int i = 0; i < a.size; ++i) {
      for (int j = 0; j < b.size; ++j) {
        const int left = budget - a.costs[i] - b.costs[j];
        if (left < c.least) continue;
        for (int k = 0; k < c.size; ++k) {
          if (c.costs[k] <= left) take(a.bits[i] | b.bits[j] | c.bits[k]);
        }
      }
    }
  }

  // The six placements for each band and choice of columns. Their clue bits mark the clues that
  // they cover, of whatever digit.
  Template ways_[3][27][6];
  // The bits of each digit's clues in each band. Digits count from 1 here.
  Template own_clues_[10][3] = {};
};

}  // namespace cluehunt::VARIANT
