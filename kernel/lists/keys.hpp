// The inner loops of big lists: sorting and merging keys, and turning them into lines and back.
//
// A key is a puzzle with two cells to a byte, so keys sort as the puzzles' text does. Which of two
// keys is less cannot be predicted, so comparing and merging have no branches. Text is converted 16
// cells at a time, in the compiler's own vectors, and the 81st cell by itself.
#pragma once

#include "simd/bytes.hpp"

namespace cluehunt::VARIANT {

static_assert(std::endian::native == std::endian::little);

using Pairs8 = u16 __attribute__((vector_size(16)));  // The same bytes: the first cell is the low.
using Packed8 = u8 __attribute__((vector_size(8)));

template <class Value>
Value load(const u8* bytes) {
  Value value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// Has the sign of a - b. Each word weighs more than all those after it.
inline int compare(const Key& a, const Key& b) {
  int order = 0;
  for (const int at : {0, 8, 16, 24, 32, 33}) {
    const u64 x = __builtin_bswap64(load<u64>(&a[at])), y = __builtin_bswap64(load<u64>(&b[at]));
    order = 2 * order + (x > y) - (x < y);
  }
  return order;
}

// How many keys from the start are each greater than the one before.
inline std::size_t count_ascending(Keys keys) {
  std::size_t count = !keys.empty();
  while (count < keys.size() && compare(keys[count - 1], keys[count]) < 0) ++count;
  return count;
}

inline std::vector<Key> sort_distinct(Keys keys) {
  std::vector<const Key*> order(keys.size());
  for (std::size_t at = 0; at < keys.size(); ++at) order[at] = &keys[at];
  std::sort(order.begin(), order.end(), [](auto a, auto b) { return compare(*a, *b) < 0; });
  const auto is_same = [](auto a, auto b) { return compare(*a, *b) == 0; };
  order.erase(std::unique(order.begin(), order.end(), is_same), order.end());
  std::vector<Key> sorted;
  sorted.reserve(order.size());
  for (const Key* key : order) sorted.push_back(*key);
  return sorted;
}

struct Merged {
  std::vector<Key> keys;
  std::size_t left_used = 0, right_used = 0;
};

// Walks two ascending lists until either ends. `keep` has a bit for the keys that are only in the
// left one (1), in both (2), and only in the right one (4).
inline Merged merge(Keys left, Keys right, int keep) {
  std::vector<Key> keys(left.size() + (keep & 4 ? right.size() : 0));
  std::size_t a = 0, b = 0, kept = 0;
  while (a < left.size() && b < right.size()) {
    const int order = compare(left[a], right[b]);
    const Key* const both[2] = {&left[a], &right[b]};
    keys[kept] = *both[order > 0];
    kept += keep >> ((order >= 0) + (order > 0)) & 1;
    a += order <= 0;
    b += order >= 0;
  }
  keys.resize(kept);
  return {std::move(keys), a, b};
}

// False unless the 81 characters are all dots and digits from 1 to 9.
inline bool read_key(const u8* text, Key& key) {
  Bytes wrong{};
  for (int at = 0; at < 5; ++at) {
    const auto characters = load<Bytes>(text + 16 * at);
    const auto is_clue = Bytes(characters - '1' < 9);
    wrong |= ~is_clue & (characters ^ '.');
    const auto pairs = Pairs8(characters & is_clue & 15);
    const auto packed = __builtin_convertvector(pairs << 4 | pairs >> 8, Packed8);
    std::memcpy(&key[8 * at], &packed, 8);
  }
  const bool is_clue = u8(text[80] - '1') < 9;
  key[40] = is_clue * (text[80] << 4);
  const auto halves = std::bit_cast<std::array<u64, 2>>(wrong);
  return (halves[0] | halves[1] | (!is_clue && text[80] != '.')) == 0;
}

// The keys of lines that each hold a puzzle, and after it at most a tab and a number of clues.
// Nothing if there is any other line.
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
    const auto packed = __builtin_convertvector(load<Packed8>(&key[8 * at]), Pairs8);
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
