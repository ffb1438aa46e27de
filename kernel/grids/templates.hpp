// Templates: the 46,656 ways to place one digit nine times, each with the clues that it
// contradicts.
//
// A template contradicts the clues of its own digit that it misses, and the clues of other digits
// that it covers. Its cells and those clues are bits of the same two words, so one OR joins two
// templates, and a count of bits gives their cost. Clues are numbered in the order of their cells.
//
//   low: cells 0..63 | high: cells 64..80, clues 0..46
//
// So a puzzle may have up to 47 clues. One with more has no minimal puzzle near it.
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
  // A bit for each clue that it contradicts.
  u64 clues() const { return high >> kHighCells; }
  int cost() const { return count_bits(clues()); }
};

// Lists the templates of a puzzle that are within a budget. It builds them band by band: bands have
// no clue in common, so their costs add up, and most templates are dropped before they are whole.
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
  // The ways through one band that use three given columns, one in each stack, and are within
  // budget. `least` is the lowest cost of all six.
  struct Ways {
    Template bits[6];
    int costs[6];
    int size, least;
  };

  // The 216 ways to share the nine columns out between the bands. A band gets one column of each
  // stack, and those three are written as a number in base 3.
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

  // Fills `ways` for one digit. The XOR with the digit's own clues clears those that a way covers,
  // and sets those that it misses, which leaves the clues that it contradicts.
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

  // Joins one way through each band, in every combination that is within budget.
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

  Template ways_[3][27][6];         // By band and columns; the clue bits are those covered.
  Template own_clues_[10][3] = {};  // By digit (from 1) and band.
};

}  // namespace cluehunt::VARIANT
