// Templates: the 46,656 ways to place one digit nine times, each with the clues that it
// contradicts.
//
// A template contradicts the clues of its own digit that it misses, and the clues of other digits
// that it covers. Its cells and those clues are bits of the same words, so one OR joins two
// templates, and a count of bits gives their cost. Clues are numbered in the order of their cells.
//
//   word 0: cells 0..63 | word 1: cells 64..80, clues 0..46 | word 2, if needed: clues 47..80
//
// A template takes two words for a puzzle of up to 47 clues, and three for a larger one.
#pragma once

#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

inline constexpr int kCluesInTwoWords = 64 - kHighCells;

// One template, or the union of several.
template <int Words>
struct Template {
  u64 words[Words];

  // The template with one bit set. Cell c is bit c, and clue k is bit 81 + k.
  static Template bit(int index) {
    Template result{};
    result.words[index / 64] = u64{1} << index % 64;
    return result;
  }

  Template operator|(Template other) const {
    for (int w = 0; w < Words; ++w) other.words[w] |= words[w];
    return other;
  }

  Template operator^(Template other) const {
    for (int w = 0; w < Words; ++w) other.words[w] ^= words[w];
    return other;
  }

  Cells cells() const { return {words[0], words[1] & kHighMask}; }

  // The numbers of the clues that it contradicts.
  Cells clues() const {
    const u64 more = Words > 2 ? words[Words - 1] : 0;
    return {words[1] >> kHighCells | more << kCluesInTwoWords, more >> kHighCells};
  }

  int cost() const { return clues().size(); }
};

// Lists the templates of a puzzle that are within a budget. It builds them band by band: bands have
// no clue in common, so their costs add up, and most templates are dropped before they are whole.
template <int Words>
class TemplateMaker {
  using Bits = Template<Words>;

 public:
  explicit TemplateMaker(const Puzzle& puzzle) {
    Bits of_cell[81];
    for (int cell = 0, clue = 0; cell < 81; ++cell) {
      const Bits clue_bit = puzzle[cell] ? Bits::bit(81 + clue++) : Bits{};
      of_cell[cell] = Bits::bit(cell) | clue_bit;
      own_clues_[puzzle[cell]][cell / 27] = own_clues_[puzzle[cell]][cell / 27] | clue_bit;
    }
    for (int band = 0; band < 3; ++band) {
      for (int columns = 0; columns < 27; ++columns) {
        const Bits* top = of_cell + 27 * band;
        const Bits *a = top + columns % 3, *b = top + 3 + columns / 3 % 3,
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
    Bits bits[6];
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
  static void select(const Bits (&all)[6], Bits own_clues, int budget, Ways& ways) {
    int size = 0, least = 81;
    for (const Bits& way : all) {
      const Bits bits = way ^ own_clues;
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

  Bits ways_[3][27][6];         // By band and columns; the clue bits are those covered.
  Bits own_clues_[10][3] = {};  // By digit (from 1) and band.
};

}  // namespace cluehunt::VARIANT
