// `Bands` is a vector of bit masks that holds the cells where a digit may go. One vector covers 4,
// 2 or 1 digits, depending on the instruction set.
//
// A band is 27 cells, and takes one 32-bit word. A digit takes four words, of which the last is
// wasted, so that it fills 128 bits and its bands can be rotated in one shuffle. A vector holds as
// many digits as the instruction set works on at once.
//
//   word   0       1       2       3     | 4       5       6       7     | ...
//          band 0  band 1  band 2  empty | band 0  band 1  band 2  empty |
//          one digit                     | the next digit                |
//
// The branch for each instruction set defines these functions:
//
//   next_band(x), previous_band(x)  Each band gets the word of its digit's next or previous band.
//   any(x)                          Whether any bit is set.
//   other_digits(x, step)           Digit i changes places with digit i ^ step.
#pragma once

#include "base/types.hpp"
#include "simd/instruction_set.hpp"

namespace cluehunt::VARIANT {

#if defined(VARIANT_AVX512)

inline constexpr int kDigitsAtOnce = 4;
using Bands = u32 __attribute__((vector_size(64), may_alias));

inline Bands next_band(Bands x) {
  return Bands(_mm512_maskz_shuffle_epi32(-1, __m512i(x), _MM_PERM_DACB));
}
inline Bands previous_band(Bands x) {
  return Bands(_mm512_maskz_shuffle_epi32(-1, __m512i(x), _MM_PERM_DBAC));
}
inline bool any(Bands x) { return _mm512_test_epi32_mask(__m512i(x), __m512i(x)); }

inline Bands other_digits(Bands x, int step) {
  const __m512i words = __m512i(x);
  return Bands(step == 1 ? _mm512_maskz_shuffle_i32x4(-1, words, words, 0b10'11'00'01)
                         : _mm512_maskz_shuffle_i32x4(-1, words, words, 0b01'00'11'10));
}

#elif defined(VARIANT_AVX2)

inline constexpr int kDigitsAtOnce = 2;
using Bands = u32 __attribute__((vector_size(32), may_alias));

inline Bands next_band(Bands x) { return Bands(_mm256_shuffle_epi32(__m256i(x), 0b11'00'10'01)); }
inline Bands previous_band(Bands x) {
  return Bands(_mm256_shuffle_epi32(__m256i(x), 0b11'01'00'10));
}
inline bool any(Bands x) { return !_mm256_testz_si256(__m256i(x), __m256i(x)); }

inline Bands other_digits(Bands x, int) {
  return Bands(_mm256_permute4x64_epi64(__m256i(x), 0b01'00'11'10));
}

#else

inline constexpr int kDigitsAtOnce = 1;
using Bands = u32 __attribute__((vector_size(16), may_alias));

inline Bands other_digits(Bands x, int) { return x; }

#if defined(VARIANT_NEON)
inline Bands next_band(Bands x) {
  const uint8x16_t order{4, 5, 6, 7, 8, 9, 10, 11, 0, 1, 2, 3, 12, 13, 14, 15};
  return Bands(vqtbl1q_u8(uint8x16_t(x), order));
}
inline Bands previous_band(Bands x) {
  const uint8x16_t order{8, 9, 10, 11, 0, 1, 2, 3, 4, 5, 6, 7, 12, 13, 14, 15};
  return Bands(vqtbl1q_u8(uint8x16_t(x), order));
}
inline bool any(Bands x) { return vmaxvq_u32(uint32x4_t(x)); }
#else
inline Bands next_band(Bands x) { return Bands{x[1], x[2], x[0], x[3]}; }
inline Bands previous_band(Bands x) { return Bands{x[2], x[0], x[1], x[3]}; }
inline bool any(Bands x) { return x[0] | x[1] | x[2] | x[3]; }
#endif

#endif

// The number of vectors that it takes to hold all nine digits.
inline constexpr int kVectors = (9 + kDigitsAtOnce - 1) / kDigitsAtOnce;

// Counts the candidates of every cell, up to three. `once`, `twice` and `thrice` are masks of the
// cells that have at least one, at least two and at least three candidates.
struct DigitTally {
  Bands once{}, twice{}, thrice{};

  void add(const DigitTally& other) {
    thrice |= other.thrice | (twice & other.once) | (once & other.twice);
    twice |= other.twice | (once & other.once);
    once |= other.once;
  }

  // Returns the tally over all nine digits. Each mask is repeated in every digit's part of the
  // vector, so it can be combined directly with any vector of `digits`.
  static DigitTally of(const Bands (&digits)[kVectors]) {
    DigitTally all;
#pragma GCC unroll 9
    for (const Bands& some : digits) all.add({some});
#pragma GCC unroll 2
    for (int step = 1; step < kDigitsAtOnce; step *= 2) {
      all.add({other_digits(all.once, step), other_digits(all.twice, step),
               other_digits(all.thrice, step)});
    }
    return all;
  }
};

}  // namespace cluehunt::VARIANT
