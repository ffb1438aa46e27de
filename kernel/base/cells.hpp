// Sets of cells, grids and sets of candidates, as bits. Digits count from 0 here.
#pragma once

#include "simd/lanes.hpp"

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

// Four planes: plane p holds bit p of each cell's digit. Two grids compare in a few XORs.
struct Grid {
  u64 low[4];
  u32 high[4];

  static Grid of(const Cells (&digits)[9]) {
    const Cells planes[4] = {digits[1] | digits[3] | digits[5] | digits[7],
                             digits[2] | digits[3] | digits[6] | digits[7],
                             digits[4] | digits[5] | digits[6] | digits[7], digits[8]};
    Grid grid;
    for (int p = 0; p < 4; ++p) {
      grid.low[p] = planes[p].low;
      grid.high[p] = planes[p].high;
    }
    return grid;
  }

  static Grid of(const Puzzle& grid) {
    Cells digits[9] = {};
    for (int cell = 0; cell < 81; ++cell) digits[grid[cell] - 1] |= Cells::of(cell);
    return of(digits);
  }

  Cells plane(int p) const { return {low[p], high[p]}; }

  Cells cells_of(int digit) const {
    if (digit == 8) return plane(3);
    Cells cells = digit ? Cells::all() : Cells::all() - plane(3);
    for (int p = 0; p < 3; ++p) cells = digit >> p & 1 ? cells & plane(p) : cells - plane(p);
    return cells;
  }

  int digit_at(int cell) const {
    int digit = 0;
    for (int p = 0; p < 4; ++p) digit |= bool(plane(p) & Cells::of(cell)) << p;
    return digit;
  }

  Puzzle puzzle() const {
    Puzzle cells;
    for (int cell = 0; cell < 81; ++cell) cells[cell] = digit_at(cell) + 1;
    return cells;
  }

  Cells difference(const Grid& other) const {
    Cells cells = Cells::none();
    for (int p = 0; p < 4; ++p) cells |= Cells{low[p] ^ other.low[p], high[p] ^ other.high[p]};
    return cells;
  }
};

// 729 bits: the low cells of each digit in words 0 to 8, the high cells three digits to a word.
struct alignas(32) Candidates {
  u64 words[12];

  void add(int digit, Cells cells) {
    words[digit] |= cells.low;
    words[9 + digit / 3] |= cells.high << kHighCells * (digit % 3);
  }

  void add(const Grid& grid) {
#pragma GCC unroll 9
    for (int digit = 0; digit < 9; ++digit) add(digit, grid.cells_of(digit));
  }

  Cells cells_of(int digit) const {
    return {words[digit], words[9 + digit / 3] >> kHighCells * (digit % 3) & kHighMask};
  }

  void operator|=(const Candidates& other) {
    for (int at = 0; at < 3; ++at) quads()[at] |= other.quads()[at];
  }

  void operator&=(const Candidates& other) {
    for (int at = 0; at < 3; ++at) quads()[at] &= other.quads()[at];
  }

 private:
  using Quad = u64 __attribute__((vector_size(32), may_alias));
  Quad* quads() { return reinterpret_cast<Quad*>(words); }
  const Quad* quads() const { return reinterpret_cast<const Quad*>(words); }
};

inline Cells differing_cells(const Puzzle& a, const Puzzle& b) {
  Cells cells = Cells::none();
  for (int cell = 0; cell < 64; ++cell) cells.low |= u64{a[cell] != b[cell]} << cell;
  for (int cell = 64; cell < 81; ++cell) cells.high |= u64{a[cell] != b[cell]} << (cell - 64);
  return cells;
}

inline Cells clue_cells(const Puzzle& puzzle) { return differing_cells(puzzle, Puzzle{}); }

inline Puzzle only(const Puzzle& grid, Cells cells) {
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
