// Turns plain lines of puzzles into keys, and keys back into lines.
//
// Eighty cells are converted sixteen at a time, in the compiler's own vectors, and the 81st by
// itself. The price of that speed is that only lines such as `write_lines` makes are read. Any
// other text is left to the readers in Python, which can say what is wrong with it.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"
#include "lists/keys.hpp"
#include "simd/bytes.hpp"

namespace cluehunt::VARIANT {

// Sixteen cells with a byte each, seen as eight pairs whose first cell is the low byte; and the
// same cells as they lie in a key.
using CellPairs =
    u16 __attribute__((vector_size(16)));  // The same bytes: the first cell is the low.
using PackedCells = u8 __attribute__((vector_size(8)));

// Packs 81 characters into `key`. Returns false unless all are dots or digits from 1 to 9.
inline bool read_key(const u8* text, Key& key) {
  Bytes wrong{};
  for (int at = 0; at < 5; ++at) {
    const auto characters = load<Bytes>(text + 16 * at);
    const auto is_clue = Bytes(characters - '1' < 9);
    wrong |= ~is_clue & (characters ^ '.');
    const auto pairs = CellPairs(characters & is_clue & 15);
    const auto packed = __builtin_convertvector(pairs << 4 | pairs >> 8, PackedCells);
    std::memcpy(&key[8 * at], &packed, 8);
  }
  const bool is_clue = u8(text[80] - '1') < 9;
  key[40] = is_clue * (text[80] << 4);
  const auto halves = std::bit_cast<std::array<u64, 2>>(wrong);
  return (halves[0] | halves[1] | (!is_clue && text[80] != '.')) == 0;
}

// Returns the keys of lines that each hold a puzzle, and after it at most a tab and a number of
// clues. If there is any other line, or the last has no newline, it returns no keys at all.
inline std::vector<Key> read_lines(std::span<const u8> text) {
  std::vector<Key> keys;
  keys.reserve(text.size() / 82);
  const u8* const end = text.data() + text.size();
  for (const u8* at = text.data(); at < end; ++at) {
    if (end - at < 82 || !read_key(at, keys.emplace_back())) return {};
    at += 81;
    if (*at == '\t') {
      const u8* const tag = ++at;
      while (at < end && at < tag + 2 && u8(*at - '0') < 10) ++at;
    }
    if (at == end || *at != '\n') return {};
  }
  return keys;
}

// Writes 81 characters, and returns the number of clues.
inline int write_cells(const Key& key, u8* text) {
  Bytes clues{};
  for (int at = 0; at < 5; ++at) {
    const auto packed = __builtin_convertvector(load<PackedCells>(&key[8 * at]), CellPairs);
    const auto cells = Bytes(packed >> 4 | (packed & 15) << 8);
    const auto is_clue = Bytes(cells != 0);
    const Bytes characters = cells + '.' + (is_clue & ('0' - '.'));
    std::memcpy(text + 16 * at, &characters, 16);
    clues -= is_clue;
  }
  text[80] = ".123456789??????"[key[40] >> 4];
  const auto halves = std::bit_cast<std::array<u64, 2>>(clues);
  return ((halves[0] + halves[1]) * 0x0101010101010101 >> 56) + (key[40] != 0);
}

// Writes a line for each key: the puzzle and, unless `bare`, a tab and its number of clues.
inline std::vector<u8> write_lines(Keys keys, bool bare) {
  std::vector<u8> text(keys.size() * 85);
  u8* at = text.data();
  for (const Key& key : keys) {
    const int clues = write_cells(key, at);
    at += 81;
    if (!bare) {
      *at++ = '\t';
      if (clues > 9) *at++ = '0' + clues / 10;
      *at++ = '0' + clues % 10;
    }
    *at++ = '\n';
  }
  text.resize(at - text.data());
  return text;
}

}  // namespace cluehunt::VARIANT
