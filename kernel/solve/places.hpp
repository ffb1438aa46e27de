// `Places`: a set of candidates, laid out for the solver. A candidate is one digit in one cell.
//
// Each digit has a 32-bit word for each band, in the layout that simd/bands.hpp shows, so an
// operation on whole sets takes 3, 5 or 9 vector steps. Digits count from 0 here. The cells of a
// band have these bits:
//
//   bit   0  1  2 |  3  4  5 |  6  7  8
//         9 10 11 | 12 13 14 | 15 16 17
//        18 19 20 | 21 22 23 | 24 25 26
#pragma once

#include "base/bits.hpp"
#include "base/cells.hpp"
#include "base/grid.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "simd/bands.hpp"

namespace cluehunt::VARIANT {

inline constexpr u32 kWholeBand = 0x7ffffff;
// The first column of a band: bits 0, 9 and 18. Multiplying the nine bits of the top row by this
// number repeats them in all three rows.
inline constexpr u32 kFirstColumn = 0x40201;

// For each cell of a band, the mask of the other cells in its row and its box.
inline constexpr std::array<u32, 27> kRivals = [] {
  std::array<u32, 27> rivals{};
  for (u32 cell = 0; cell < 27; ++cell) {
    const u32 row = 0x1ffu << cell / 9 * 9, box = 7 * kFirstColumn << cell % 9 / 3 * 3;
    rivals[cell] = (row | box) & ~(1u << cell);
  }
  return rivals;
}();

// Converts the first three words of `bands`, one for each band, to a set of cells.
inline Cells cells_of_bands(Bands bands) {
  return {bands[0] | u64{bands[1]} << 27 | u64{bands[2]} << 54, bands[2] >> 10};
}

// A set of candidates. `&`, `|` and `-` are intersection, union and difference. A set converts to
// true if it is not empty.
struct Places {
  static constexpr int kWords = 36, kIndices = 32 * kWords;

  alignas(Bands) u32 words[4 * kDigitsAtOnce * kVectors];

  // A candidate is named by its index, which is 32 times the number of its word, plus the position
  // of its bit in that word.
  static constexpr int word(int band, int digit) { return 4 * digit + band; }
  static int index(int cell, int digit) { return 32 * word(cell / 27, digit) + cell % 27; }
  static int cell_of(int index) { return index / 32 % 4 * 27 + index % 32; }
  static int digit_of(int index) { return index / 128; }

  // Returns the clues of `puzzle` as a set of candidates.
  static Places of(const Puzzle& puzzle) {
    Places places{};
    for (int cell = 0; cell < 81; ++cell) {
      if (puzzle[cell]) places.insert(index(cell, puzzle[cell] - 1));
    }
    return places;
  }

  // Returns the 81 candidates that make up `grid`.
  static Places of(const Grid& grid) {
    Places places{};
#pragma GCC unroll 9
    for (int digit = 0; digit < 9; ++digit) {
      const Cells cells = grid.cells_of(digit);
      places.words[word(0, digit)] = cells.low & kWholeBand;
      places.words[word(1, digit)] = cells.low >> 27 & kWholeBand;
      places.words[word(2, digit)] = cells.low >> 54 | cells.high << 10;
    }
    return places;
  }

  // Views the words as `kVectors` vectors, and returns vector number `at`.
  Bands& operator[](int at) { return reinterpret_cast<Bands*>(words)[at]; }
  const Bands& operator[](int at) const { return reinterpret_cast<const Bands*>(words)[at]; }

  // Returns the puzzle whose clues are these candidates. No cell may have two candidates.
  Puzzle puzzle() const {
    Puzzle cells{};
    each([&](int index) { cells[cell_of(index)] = digit_of(index) + 1; });
    return cells;
  }

  // Returns the cells that have at least one candidate in this set.
  Cells cells() const {
    Bands all{};
    for (int at = 0; at < kVectors; ++at) all |= (*this)[at];
    for (int step = 1; step < kDigitsAtOnce; step *= 2) all |= other_digits(all, step);
    return cells_of_bands(all);
  }

  // Returns the candidates of `cell` as a mask with one bit for each digit.
  u32 digits_at(int cell) const {
    const u32* band = words + cell / 27;
    u32 digits = 0;
    for (int digit = 0; digit < 9; ++digit) digits |= (band[4 * digit] >> cell % 27 & 1) << digit;
    return digits;
  }

  bool has(int index) const { return words[index / 32] >> index % 32 & 1; }
  void insert(int index) { words[index / 32] |= 1u << index % 32; }
  void erase(int index) { words[index / 32] &= ~(1u << index % 32); }

  // Returns the lowest member in the first word that is not empty. The search starts at the word
  // that holds `index` and wraps round, so the result may be below `index`. The set must not be
  // empty.
  int next(int index = 0) const {
    int at = index / 32;
    while (!words[at]) at = at == kWords - 1 ? 0 : at + 1;
    return 32 * at + lowest_bit(words[at]);
  }

  // Calls `take(index)` for each member.
  template <class Take>
  void each(Take&& take) const {
    for (int at = 0; at < kWords; ++at) {
      for (u32 left = words[at]; left; left &= left - 1) take(32 * at + lowest_bit(left));
    }
  }

  int size() const {
    int size = 0;
    for (int at = 0; at < kWords; at += 2) size += count_bits(u64{words[at + 1]} << 32 | words[at]);
    return size;
  }

  bool within(const Places& other) const { return !(*this - other); }

  explicit operator bool() const {
    Bands all{};
    for (int at = 0; at < kVectors; ++at) all |= (*this)[at];
    return any(all);
  }

  Places& operator|=(const Places& other) {
    for (int at = 0; at < kVectors; ++at) (*this)[at] |= other[at];
    return *this;
  }

  Places& operator&=(const Places& other) {
    for (int at = 0; at < kVectors; ++at) (*this)[at] &= other[at];
    return *this;
  }

  Places& operator-=(const Places& other) {
    for (int at = 0; at < kVectors; ++at) (*this)[at] &= ~other[at];
    return *this;
  }

  [[gnu::always_inline]] Places operator|(const Places& other) const {
    return of_vectors([&](int at) { return (*this)[at] | other[at]; });
  }

  [[gnu::always_inline]] Places operator&(const Places& other) const {
    return of_vectors([&](int at) { return (*this)[at] & other[at]; });
  }

  [[gnu::always_inline]] Places operator-(const Places& other) const {
    return of_vectors([&](int at) { return (*this)[at] & ~other[at]; });
  }

 private:
  // Builds a set whose vector number i is `vector_at(i)`, writing a whole vector at a time. If the
  // operators copied a set and then changed the copy, the copy would be written in narrower pieces,
  // and reading it back as vectors would stall the processor.
  [[gnu::always_inline]] static Places of_vectors(auto&& vector_at) {
    Places places;
    for (int at = 0; at < kVectors; ++at) places[at] = vector_at(at);
    return places;
  }
};

// All 729 candidates.
inline constexpr Places kAllPlaces = [] {
  Places places{};
  for (int at = 0; at < Places::kWords; ++at) places.words[at] = at % 4 < 3 ? kWholeBand : 0;
  return places;
}();

}  // namespace cluehunt::VARIANT
