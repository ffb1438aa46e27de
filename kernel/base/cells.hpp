// Sets of cells, and functions that convert between such sets and puzzles.
//
// A set is 81 bits in two words, so a union, a difference or a size takes a few instructions.
#pragma once

#include "base/bits.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

// The number of cells that do not fit in `Cells::low`, and the mask of their bits in `Cells::high`.
inline constexpr int kHighCells = 17;
inline constexpr u64 kHighMask = (u64{1} << kHighCells) - 1;

// A set of cells, or of any other numbers from 0 to 80, such as the numbers of a puzzle's clues.
// `&`, `|` and `-` are intersection, union and difference. A set converts to true if it is not
// empty.
struct Cells {
  u64 low;   // Cells 0 to 63.
  u64 high;  // Cells 64 to 80.

  static Cells none() { return {0, 0}; }
  static Cells all() { return {~u64{0}, kHighMask}; }
  static Cells of(int cell) {
    return cell < 64 ? Cells{u64{1} << cell, 0} : Cells{0, u64{1} << (cell - 64)};
  }

  Cells operator&(Cells other) const { return {low & other.low, high & other.high}; }
  Cells operator|(Cells other) const { return {low | other.low, high | other.high}; }
  Cells operator-(Cells other) const { return {low & ~other.low, high & ~other.high}; }
  Cells& operator&=(Cells other) { return *this = *this & other; }
  Cells& operator|=(Cells other) { return *this = *this | other; }
  Cells& operator-=(Cells other) { return *this = *this - other; }
  bool operator==(const Cells&) const = default;
  explicit operator bool() const { return low | high; }

  bool within(Cells other) const { return !(*this - other); }
  int size() const { return count_bits(low) + count_bits(high); }
  int first() const { return low ? lowest_bit(low) : 64 + lowest_bit(high); }

  // Removes the lowest member and returns it. Like `first`, it needs a set that is not empty.
  int pop() {
    const int cell = first();
    *this -= of(cell);
    return cell;
  }
};

inline Cells differing_cells(const Puzzle& a, const Puzzle& b) {
  Cells cells = Cells::none();
  for (int cell = 0; cell < 64; ++cell) cells.low |= u64{a[cell] != b[cell]} << cell;
  for (int cell = 64; cell < 81; ++cell) cells.high |= u64{a[cell] != b[cell]} << (cell - 64);
  return cells;
}

inline Cells clue_cells(const Puzzle& puzzle) { return differing_cells(puzzle, Puzzle{}); }

// Returns the puzzle that has the digits of `grid` in `cells`, and is blank elsewhere.
inline Puzzle clues_at(const Puzzle& grid, Cells cells) {
  Puzzle puzzle{};
  while (cells) {
    const int cell = cells.pop();
    puzzle[cell] = grid[cell];
  }
  return puzzle;
}

inline int count_clues(const Puzzle& puzzle) {
  int clues = 0;
  for (u8 digit : puzzle) clues += digit != 0;
  return clues;
}

}  // namespace cluehunt::VARIANT
