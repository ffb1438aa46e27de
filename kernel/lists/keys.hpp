// The inner loops for large lists of puzzles: comparing, sorting and merging keys.
//
// A key is a puzzle packed into 41 bytes, with two cells to a byte, so keys sort as the puzzles'
// text does. The processor cannot predict which of two keys is less. So a comparison always reads
// both keys whole, and neither it nor a step of a merge branches on the answer.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

static_assert(std::endian::native == std::endian::little);

// Reads a value from bytes that need not be aligned.
template <class Value>
Value load(const u8* bytes) {
  Value value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// Returns a negative number if `a` sorts before `b`, 0 if they are equal, and a positive number
// otherwise. It compares eight bytes at a time, and each word's result outweighs those of all later
// words together. The last word overlaps the word before it, to take in the 41st byte.
inline int compare(const Key& a, const Key& b) {
  int order = 0;
  for (const int at : {0, 8, 16, 24, 32, 33}) {
    const u64 x = __builtin_bswap64(load<u64>(&a[at])), y = __builtin_bswap64(load<u64>(&b[at]));
    order = 2 * order + (x > y) - (x < y);
  }
  return order;
}

// Returns the length of the longest strictly ascending prefix of `keys`.
inline std::size_t count_ascending(Keys keys) {
  std::size_t count = !keys.empty();
  while (count < keys.size() && compare(keys[count - 1], keys[count]) < 0) ++count;
  return count;
}

// Returns `keys` sorted and without duplicates. It sorts pointers, which are cheaper to move.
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

// What `merge` kept, and how many keys it used up from each list.
struct Merged {
  std::vector<Key> keys;
  std::size_t left_used = 0, right_used = 0;
};

// Merges two ascending lists, and stops as soon as either is used up. The bit mask `keep` says
// which keys to return: those only in `left` (1), those in both (2), and those only in `right` (4).
// So 7 gives the union, and 1 the difference.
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

}  // namespace cluehunt::VARIANT
