// A puzzle's rows and columns, and a way of reading them.
#pragma once

#include "base/bits.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "simd/bytes.hpp"

namespace cluehunt::VARIANT {

inline constexpr u8 kUnlabelled = 10;
inline constexpr Bytes kNoLabels = {0, 10, 10, 10, 10, 10, 10, 10, 10, 10};

struct Morph {
  Bytes columns;
  Bytes labels = kNoLabels;  // By digit.
  std::array<u8, 9> rows{};  // 0 to 8 are rows of the puzzle, 9 to 17 of its transpose.
  u32 free_rows;

  Morph(int orientation, const u8 (&stacks)[3]) : free_rows(0x1ffu << 9 * orientation) {
    const u64 a = 0x030303 * stacks[0], b = 0x030303 * stacks[1], c = 0x030303 * stacks[2];
    columns = Bytes(WordPair{a | b << 24 | c << 48, c & 255}) + Bytes{0, 1, 2, 0, 1, 2, 0, 1, 2};
  }

  void take_row(int position, int row) {
    rows[position] = row;
    free_rows &= ~(1u << row);
  }

  // Digits that the puzzle lacks take the labels that are left.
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

// The nine rows and the nine columns of a puzzle.
struct Lines {
  Bytes digits[18];
  u16 patterns[18];

  explicit Lines(const Puzzle& puzzle) {
    for (int line = 0; line < 9; ++line) {
      u64 row, column = 0;
      std::memcpy(&row, &puzzle[9 * line], 8);
      for (int at = 0; at < 8; ++at) column |= u64{puzzle[9 * at + line]} << 8 * at;
      set(line, WordPair{row, puzzle[9 * line + 8]});
      set(9 + line, WordPair{column, puzzle[72 + line]});
    }
  }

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
