// Finds the morphs in which a pattern shows a symmetry.
//
// Each symmetry but the diagonal reverses the rows or the columns. In the pattern as it lies, that
// is one of 54 pairings of the lines: two bands change places, and so do two rows of the third. One
// order of the lines stands for each pairing. Lines that change places have equally many clues,
// which rules out nearly every order before any cell is looked at.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "patterns/orbits.hpp"

namespace cluehunt::VARIANT {

using LineOrder = std::array<u8, 9>;

// The first is the order in which the lines lie.
inline constexpr std::array<LineOrder, 54> kPairings = [] {
  std::array<LineOrder, 54> orders{};
  for (int at = 0; at < 54; ++at) {
    const int band = at / 18, middle = at / 6 % 3;
    for (int line = 0; line < 3; ++line) {
      orders[at][line] = 3 * band + line;
      orders[at][3 + line] = 3 * ((band + 1) % 3) + (middle + line) % 3;
      orders[at][6 + line] = 3 * ((band + 2) % 3) + kOrders[at % 6][line];
    }
  }
  return orders;
}();

class SymmetrySearch {
 public:
  explicit SymmetrySearch(const Puzzle& puzzle) {
    for (int cell = 0; cell < 81; ++cell) {
      const u32 is_clue = puzzle[cell] != 0;
      lines_[0][cell / 9] |= is_clue << cell % 9;
      lines_[1][cell % 9] |= is_clue << cell / 9;
    }
    for (int side = 0; side < 2; ++side) {
      for (int line = 0; line < 9; ++line) clues_[side][line] = count_bits(lines_[side][line]);
      for (int at = 0; at < 54; ++at) {
        balanced_[side] |= u64{reverses(clues_[side], kPairings[at])} << at;
        mirrors_[side] |= u64{balanced_[side] >> at && reverses(lines_[side], kPairings[at])} << at;
      }
    }
  }

  // Goes through the morphs that show the symmetry, until `accept()` returns true for one. Every
  // way in which the cells can fall into orbits comes at least once. During each call, and after
  // one that accepts, `transform`, `source_of` and `laid_out` describe that morph.
  template <class Accept>
  bool find(Symmetry kind, Accept&& accept) {
    transposed_ = false;
    rows_ = columns_ = kPairings[0];
    const auto is_shown = [&] { return shows(kind) && accept(); };
    switch (kind) {
      case kHalfTurn:
        return any_order(balanced_[0], rows_,
                         [&] { return any_order(balanced_[1], columns_, is_shown); });
      case kQuarterTurn:
      case kBothDiagonals:
        return balanced_[1] && with_columns(balanced_[0], is_shown);
      case kMirror:
        // A puzzle that is a mirror image from top to bottom as it lies is only transposed.
        transposed_ = mirrors_[0] & ~mirrors_[1] & 1;
        return either_way([&] { return any_order(mirrors_[!transposed_], columns_, accept); });
      case kDiagonal:
        return with_columns(1, is_shown);
      case kBothMirrors:
        return any_order(mirrors_[0], rows_,
                         [&] { return any_order(mirrors_[1], columns_, accept); });
      case kFull:
        return with_columns(mirrors_[0], is_shown);
      default:
        return either_way([&] {
          return any_order(kSwapsOfBands, rows_, [&] { return any_middle_columns(is_shown); });
        });
    }
  }

  bool find(Symmetry kind) {
    return find(kind, [] { return true; });
  }

  // The cell of the puzzle that the morph has in this cell.
  int source_of(int cell) const {
    const int row = rows_[cell / 9], column = columns_[cell % 9];
    return transposed_ ? 9 * column + row : 9 * row + column;
  }

  Puzzle laid_out(const Puzzle& puzzle) const {
    Puzzle morph;
    for (int cell = 0; cell < 81; ++cell) morph[cell] = puzzle[source_of(cell)];
    return morph;
  }

  Transform transform() const {
    Transform code{transposed_};
    for (int at = 0; at < 9; ++at) {
      code[1 + at] = rows_[at];
      code[10 + at] = columns_[at];
      code[19 + at] = at + 1;
    }
    return code;
  }

 private:
  // One of the pairings for each way to swap two bands, whatever becomes of the third.
  static constexpr u64 kSwapsOfBands = 0x3f | 0x3f << 18 | u64{0x3f} << 36;

  static bool reverses(const u32 (&values)[9], const LineOrder& order) {
    for (int at = 0; at < 4; ++at) {
      if (values[order[at]] != values[order[8 - at]]) return false;
    }
    return true;
  }

  // Tries each of some pairings as the `order`, until one passes.
  template <class Test>
  static bool any_order(u64 pairings, LineOrder& order, Test&& test) {
    for (; pairings; pairings &= pairings - 1) {
      order = kPairings[lowest_bit(pairings)];
      if (test()) return true;
    }
    return false;
  }

  // Runs a search as the puzzle lies now, and if that fails, on its transpose.
  template <class Search>
  bool either_way(Search&& search) {
    return search() || (transposed_ = !transposed_, search());
  }

  // Tries each choice of a middle column for each stack.
  template <class Test>
  bool any_middle_columns(Test& test) {
    for (int choice = 0; choice < 27; ++choice) {
      const int shifts[3] = {choice % 3, choice / 3 % 3, choice / 9};
      for (int at = 0; at < 9; ++at) columns_[at] = at / 3 * 3 + (at + shifts[at / 3]) % 3;
      if (test()) return true;
    }
    return false;
  }

  // For a symmetry that takes rows to columns: tries those pairings of the rows, each with every
  // order that gives each column as many clues as the row of its number.
  template <class Test>
  bool with_columns(u64 pairings, Test&& test) {
    return any_order(pairings, rows_, [&] { return place_stack(0, 0, test); });
  }

  template <class Test>
  bool place_stack(int first, u32 taken, Test& test) {
    if (first == 9) return test();
    for (int stack = 0; stack < 3; ++stack) {
      for (int order = 0; order < 6 && !(taken >> stack & 1); ++order) {
        bool fits = true;
        for (int at = 0; at < 3; ++at) {
          columns_[first + at] = 3 * stack + kOrders[order][at];
          fits &= clues_[1][columns_[first + at]] == clues_[0][rows_[first + at]];
        }
        if (fits && place_stack(first + 3, taken | 1u << stack, test)) return true;
      }
    }
    return false;
  }

  bool has_clue(int cell) const {
    return lines_[transposed_][rows_[cell / 9]] >> columns_[cell % 9] & 1;
  }

  bool shows(Symmetry kind) const {
    for (const CellMap& images : kGenerators[kind]) {
      for (int cell = 0; cell < 81; ++cell) {
        if (has_clue(cell) != has_clue(images[cell])) return false;
      }
    }
    return true;
  }

  // Each is for the rows, and then for the columns.
  u32 lines_[2][9] = {}, clues_[2][9];
  u64 balanced_[2] = {}, mirrors_[2] = {};  // The pairings of equal counts, and of equal lines.
  bool transposed_;
  LineOrder rows_, columns_;
};

// A bit for each symmetry up to `kFull` that some morph of the puzzle's pattern has.
inline u8 symmetries(const Puzzle& puzzle, WorkCounter& work) {
  work.add(4);
  SymmetrySearch search(puzzle);
  u8 kinds = 0;
  for (int kind = 0; kind <= kFull; ++kind) kinds |= search.find(Symmetry(kind)) << kind;
  return kinds;
}

// The way to a morph with that symmetry, or all zeros.
inline Transform symmetric_transform(const Puzzle& puzzle, Symmetry kind) {
  SymmetrySearch search(puzzle);
  return search.find(kind) ? search.transform() : Transform{};
}

}  // namespace cluehunt::VARIANT
