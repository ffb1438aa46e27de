// A morph is an equivalent form of a puzzle, made by transposing, reordering rows and columns, and
// relabelling digits. Here it is stored as those choices, and not as 81 cells.
//
// The puzzle's rows and columns are loaded into vectors once, in `Lines`. A `Morph` then says only
// which lines to read, in what order, and with what labels. Reading one row of a morph takes two
// shuffles.
#pragma once

#include "base/bits.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "simd/bytes.hpp"

namespace cluehunt::VARIANT {

// The label of a digit that has not been met yet. It sorts after every real label. A blank is
// always labelled 0.
inline constexpr u8 kUnlabelled = 10;
inline constexpr Bytes kNoLabels = {0, 10, 10, 10, 10, 10, 10, 10, 10, 10};

// An order of the rows, an order of the columns and new labels for the digits. While a search is
// building a morph, only its first rows and some of its labels have been chosen.
struct Morph {
  Bytes columns;             // For each new column, the old column that it shows.
  Bytes labels = kNoLabels;  // For each old digit, its new label.
  std::array<u8, 9> rows{};  // For each new row, the line of `Lines` that it shows.
  u32 free_rows;             // A bit for each line that can still become a row.

  // Starts a morph with no rows chosen, and with the stacks in the order `stacks`. `orientation` is
  // 1 to transpose the puzzle, and otherwise 0.
  Morph(int orientation, const u8 (&stacks)[3]) : free_rows(0x1ffu << 9 * orientation) {
    const u64 a = 0x030303 * stacks[0], b = 0x030303 * stacks[1], c = 0x030303 * stacks[2];
    columns = Bytes(WordPair{a | b << 24 | c << 48, c & 255}) + Bytes{0, 1, 2, 0, 1, 2, 0, 1, 2};
  }

  void take_row(int position, int row) {
    rows[position] = row;
    free_rows &= ~(1u << row);
  }

  // Returns the finished morph as a `Transform`, for Python. Digits that do not occur in the puzzle
  // get the unused labels.
  Transform transform() const {
    Transform code{u8(rows[0] / 9)};
    u32 unused = 0b1111111110;
    for (int digit = 1; digit <= 9; ++digit) unused &= ~(1u << labels[digit]);
    for (int at = 0; at < 9; ++at) {
      const u8 label = labels[at + 1] == kUnlabelled ? lowest_bit(unused) : labels[at + 1];
      unused &= ~(1u << label);
      code[1 + at] = rows[at] % 9;
      code[10 + at] = columns[at];
      code[19 + at] = label;
    }
    return code;
  }
};

// A puzzle as 18 lines: 0 to 8 are its rows, and 9 to 17 its columns, the rows of its transpose.
struct Lines {
  Bytes digits[18];
  u16 patterns[18];  // For each line, a bit mask of the cells that hold clues.

  explicit Lines(const Puzzle& puzzle) {
    for (int line = 0; line < 9; ++line) {
      u64 row, column = 0;
      std::memcpy(&row, &puzzle[9 * line], 8);
      for (int at = 0; at < 8; ++at) column |= u64{puzzle[9 * at + line]} << 8 * at;
      set(line, WordPair{row, puzzle[9 * line + 8]});
      set(9 + line, WordPair{column, puzzle[72 + line]});
    }
  }

  bool is_full() const {
    return std::all_of(patterns, patterns + 9, [](u16 pattern) { return pattern == 0777; });
  }

  // Labels the digits 1, 2, 3 and so on, in the order in which they first appear in `morph`. All
  // its rows and columns must have been chosen.
  void label_in_order(Morph& morph) const {
    // For each digit, where it first appears, as 16 * row + column. 255 means that it never does.
    Bytes first = Bytes{} + 255;
    for (int row = 8; row >= 0; --row) {
      const Bytes cells = pick(digits[morph.rows[row]], morph.columns);
#pragma GCC unroll 9
      for (u8 at = 0; at < 9; ++at) {
        first = kPositions == pick(cells, Bytes{} + at) ? Bytes{} + u8(16 * row + at) : first;
      }
    }
    Bytes labels = Bytes{} + 1;
#pragma GCC unroll 9
    for (u8 digit = 1; digit <= 9; ++digit) labels -= Bytes(pick(first, Bytes{} + digit) < first);
    morph.labels = ((first == 255) | (kPositions == 0)) ? kNoLabels : labels;
  }

  // Returns the 81 cells of the puzzle as `morph` rearranges and relabels it.
  Puzzle read(const Morph& morph) const {
    Puzzle cells;
    for (int row = 0; row < 9; ++row) {
      const Bytes labels = pick(morph.labels, pick(digits[morph.rows[row]], morph.columns));
      std::memcpy(&cells[9 * row], &labels, 9);
    }
    return cells;
  }

 private:
  void set(int line, WordPair words) {
    digits[line] = Bytes(words);
    patterns[line] = bits_of_bytes(Bytes(Bytes(words) != 0));
  }
};

}  // namespace cluehunt::VARIANT
