// Sets of cells, grids and sets of candidates, as bits. Digits count from 0 here.
#pragma once

#include "base/bits.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

inline constexpr int kHighCells = 17;
inline constexpr u64 kHighMask = (u64{1} << kHighCells) - 1;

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
