// The inner loops of big lists: sorting and merging keys, and turning them into lines and back.
//
// A key is a puzzle with two cells to a byte, so keys sort as the puzzles' text does. The loops
// over cells have fixed lengths and no branches, which lets the compiler use the variant's vectors.
#pragma once

namespace cluehunt::VARIANT {

inline int compare(const Key& a, const Key& b) { return std::memcmp(&a, &b, sizeof(Key)); }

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
  order.erase(std::unique(order.begin(), order.end(), [](auto a, auto b) { return *a == *b; }),
              order.end());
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
  std::vector<Key> keys;
  keys.reserve(left.size() + (keep & 4 ? right.size() : 0));
  std::size_t a = 0, b = 0;
  while (a < left.size() && b < right.size()) {
    const int order = compare(left[a], right[b]);
    if (keep >> ((order >= 0) + (order > 0)) & 1) keys.push_back(order > 0 ? right[b] : left[a]);
    a += order <= 0;
    b += order >= 0;
  }
  return {std::move(keys), a, b};
}

// False unless the 81 characters are all dots and digits from 1 to 9.
inline bool read_key(const u8* __restrict text, Key& key) {
  u8 cells[82], wrong = 0;
  for (int at = 0; at < 81; ++at) {
    const bool is_clue = u8(text[at] - '1') < 9;
    cells[at] = is_clue ? text[at] & 15 : 0;
    wrong |= !is_clue & (text[at] != '.');
  }
  cells[81] = 0;
  for (int at = 0; at < 41; ++at) key[at] = cells[2 * at] << 4 | cells[2 * at + 1];
  return !wrong;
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
inline int write_cells(const Key& key, u8* __restrict text) {
  const auto character = [](u8 cell) -> u8 { return cell ? cell | '0' : '.'; };
  u8 clues = key[40] != 0;
  for (int at = 0; at < 40; ++at) {
    const u8 high = key[at] >> 4, low = key[at] & 15;
    text[2 * at] = character(high);
    text[2 * at + 1] = character(low);
    clues += (high != 0) + (low != 0);
  }
  text[80] = character(key[40] >> 4);
  return clues;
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
