// Converts between lines of text, with one puzzle on each, and keys, which are packed puzzles.
//
// Eighty cells are converted sixteen at a time, with the compiler's vector extensions, and the 81st
// by itself. The price of that speed is that only lines in the form that `write_lines` writes can
// be read. Any other text is left to the readers in Python, which can say what is wrong with it.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"
#include "lists/keys.hpp"
#include "simd/bytes.hpp"

namespace cluehunt::VARIANT {

// Two forms of sixteen cells. `CellPairs` has a byte for each cell, viewed as eight 16-bit pairs
// with the first cell in the low byte. `PackedCells` has two cells in each byte, as a key does.
using CellPairs = u16 __attribute__((vector_size(16)));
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

// Returns the key of each line of `text`. A line must be 81 cells, optionally followed by a tab and
// a count of up to two digits, which is not checked. If any line has another form, or the last line
// lacks its newline, it returns no keys at all.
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

// Writes the 81 cells of `key` to `text`, with dots for blanks, and returns the number of clues.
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

// Returns a line of text for each key: the puzzle and, unless `bare`, a tab and its number of
// clues.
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
