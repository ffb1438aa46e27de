// Finds the morphs of a puzzle in which its pattern of clues shows a given symmetry.
//
// Every symmetry of the square except the diagonal includes a reversal of the rows, of the columns,
// or of both. Seen in the original puzzle, reversing a morph's rows is one of 54 "pairings" of the
// rows: two bands swap, with their rows matched in some order, and two rows of the third band swap.
// The same goes for columns. So we try only one order of the lines for each pairing. Lines that
// swap must have equally many clues, which rules out nearly every pairing before any cell is read.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "patterns/orbits.hpp"

namespace cluehunt::VARIANT {

using LineOrder = std::array<u8, 9>;

// One order of the nine rows, or columns, for each pairing. The lines at positions n and 8 - n are
// paired. The first order leaves every line where it is.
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

  // Calls `accept()` for morphs that show the symmetry, until it returns true. Returns whether it
  // did. Every way in which the symmetry can divide the puzzle's cells into orbits comes up at
  // least once. During each call of `accept`, and after a call that returns true, `transform`,
  // `source_of` and `laid_out` describe the current morph.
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
        // If the pattern already mirrors top to bottom but not left to right, try the transpose
        // first, so that no lines need to be reordered.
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

  // Returns the cell of the original puzzle that the current morph moves to `cell`.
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
  // A bit mask of the 18 `kPairings` that the sticks symmetry needs: one for each way to swap two
  // bands row by row. That symmetry leaves the rows of the third band in place, so their order does
  // not matter.
  static constexpr u64 kSwapsOfBands = 0x3f | 0x3f << 18 | u64{0x3f} << 36;

  // Says whether the `values` of the nine lines, taken in that `order`, form a palindrome.
  static bool reverses(const u32 (&values)[9], const LineOrder& order) {
    for (int at = 0; at < 4; ++at) {
      if (values[order[at]] != values[order[8 - at]]) return false;
    }
    return true;
  }

  // Sets `order` to each of the `kPairings` in the bit mask `pairings`, until `test()` returns
  // true. Returns whether it did.
  template <class Test>
  static bool any_order(u64 pairings, LineOrder& order, Test&& test) {
    for (; pairings; pairings &= pairings - 1) {
      order = kPairings[lowest_bit(pairings)];
      if (test()) return true;
    }
    return false;
  }

  // Runs `search()`. If that fails, flips `transposed_` and runs it again.
  template <class Search>
  bool either_way(Search&& search) {
    return search() || (transposed_ = !transposed_, search());
  }

  // Tries each choice of a middle column for each stack, until `test()` returns true.
  template <class Test>
  bool any_middle_columns(Test& test) {
    for (int choice = 0; choice < 27; ++choice) {
      const int shifts[3] = {choice % 3, choice / 3 % 3, choice / 9};
      for (int at = 0; at < 9; ++at) columns_[at] = at / 3 * 3 + (at + shifts[at / 3]) % 3;
      if (test()) return true;
    }
    return false;
  }

  // Searches for a symmetry that maps rows to columns. For each of the `pairings` of the rows, it
  // tries every order of the columns in which the nth column has as many clues as the nth row.
  template <class Test>
  bool with_columns(u64 pairings, Test&& test) {
    return any_order(pairings, rows_, [&] { return place_stack(0, 0, test); });
  }

  // Chooses the columns from position `first` on for `with_columns`, a stack at a time. `taken` is
  // a bit mask of the stacks that are already placed.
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

  // In these four arrays, index 0 is for the rows and index 1 for the columns. `lines_` has a bit
  // mask of each line's clues, and `clues_` their number.
  u32 lines_[2][9] = {}, clues_[2][9];
  // Bit masks of the `kPairings` in which paired lines have equally many clues (`balanced_`), and
  // in which they have their clues in the same places (`mirrors_`).
  u64 balanced_[2] = {}, mirrors_[2] = {};
  bool transposed_;
  LineOrder rows_, columns_;
};

// Returns a bit mask with bit `kind` set if some morph of the puzzle's pattern has that symmetry.
// It covers the kinds up to `kFull`, and so leaves out sticks.
inline u8 symmetries(const Puzzle& puzzle, WorkCounter& work) {
  work.add(4);
  SymmetrySearch search(puzzle);
  u8 kinds = 0;
  for (int kind = 0; kind <= kFull; ++kind) kinds |= search.find(Symmetry(kind)) << kind;
  return kinds;
}

// Returns a transform that takes `puzzle` to a morph whose pattern shows the symmetry, or all zeros
// if there is no such morph.
inline Transform symmetric_transform(const Puzzle& puzzle, Symmetry kind) {
  SymmetrySearch search(puzzle);
  return search.find(kind) ? search.transform() : Transform{};
}

}  // namespace cluehunt::VARIANT
