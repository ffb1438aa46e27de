// Counts and finds the set bits of a word, in the quickest way that the instruction set allows.
#pragma once

#include "base/types.hpp"

namespace cluehunt::VARIANT {

#if defined(VARIANT_AVX512) || defined(VARIANT_AVX2) || defined(VARIANT_NEON)

inline int count_bits(u64 word) { return __builtin_popcountll(word); }

#else

// Counts the set bits with shifts and masks, because plain x86-64 has no POPCNT instruction, and
// the call to the compiler's library is slow.
inline int count_bits(u64 word) {
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  return int(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

#endif

// Returns the index of the lowest set bit. `word` must not be 0.
inline int lowest_bit(u64 word) { return __builtin_ctzll(word); }
// Returns the index of the highest set bit. `word` must not be 0.
inline int highest_bit(u64 word) { return 63 ^ __builtin_clzll(word); }

}  // namespace cluehunt::VARIANT
