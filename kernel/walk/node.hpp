// One puzzle of a walk, in the byte layout that Python uses and that campaigns store.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

inline constexpr std::int32_t kNoParent = -1;

// `NODE` in moves/walk.py describes the fields. A node's number is its index in the walk's array.
struct [[gnu::packed, gnu::aligned(1)]] Node {
  Key key;
  u8 clues, solutions, is_twin;
  std::int32_t parent;
  float merit;
  std::int64_t born;
};
static_assert(sizeof(Node) == 60);

inline Key key_of(const Puzzle& puzzle) {
  Key key;
  for (int at = 0; at < 40; ++at) key[at] = puzzle[2 * at] << 4 | puzzle[2 * at + 1];
  key[40] = puzzle[80] << 4;
  return key;
}

inline Puzzle puzzle_of(const Key& key) {
  Puzzle puzzle;
  for (int cell = 0; cell < 81; ++cell) puzzle[cell] = key[cell / 2] >> (cell % 2 ? 0 : 4) & 15;
  return puzzle;
}

}  // namespace cluehunt::VARIANT
