// `Bytes`: a vector of sixteen bytes, of which a row of cells uses the first nine.
//
// With a row in one vector, reordering its columns or relabelling its digits is a single shuffle.
// Plain x86-64 has no such shuffle, so there it is done a byte at a time. The branch for each
// instruction set defines these functions:
//
//   pick(table, indices)  Byte i is table[indices[i]]. Only the first ten bytes can be relied on.
//   bits_of_bytes(bytes)  A mask with bit i set if byte i is 255. Each byte must be 0 or 255.
#pragma once

#include "base/types.hpp"
#include "simd/instruction_set.hpp"

namespace cluehunt::VARIANT {

using Bytes = u8 __attribute__((vector_size(16)));
using WordPair = u64 __attribute__((vector_size(16)));  // The same bytes, as two words.

inline constexpr Bytes kPositions = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

#if defined(VARIANT_AVX512) || defined(VARIANT_AVX2)

inline Bytes pick(Bytes table, Bytes indices) {
  return Bytes(_mm_shuffle_epi8(__m128i(table), __m128i(indices)));
}

inline u32 bits_of_bytes(Bytes bytes) { return _mm_movemask_epi8(__m128i(bytes)); }

#else

inline Bytes pick(Bytes table, Bytes indices) {
#ifdef __aarch64__
  return Bytes(vqtbl1q_u8(uint8x16_t(table), uint8x16_t(indices)));
#else
  const auto at = [&](int i) { return table[indices[i] & 15]; };
  return Bytes{at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7), at(8), at(9)};
#endif
}

inline u32 bits_of_bytes(Bytes bytes) {
  const WordPair bits = (WordPair(bytes) & 0x8040201008040201) * 0x0101010101010101 >> 56;
  return bits[0] | bits[1] << 8;
}

#endif

// Returns the inverse of `bits_of_bytes`: byte i is 255 if bit i of `bits` is set, and otherwise 0.
inline Bytes bytes_of_bits(u32 bits) {
  constexpr u64 kEach = 0x0101010101010101, kOwn = 0x8040201008040201;
  return Bytes(Bytes(WordPair{(bits & 255) * kEach, (bits >> 8) * kEach} & kOwn) != 0);
}

}  // namespace cluehunt::VARIANT
