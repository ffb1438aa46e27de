// `Lanes` is a vector of as many 64-bit words as the instruction set works on at once (8, 4 or 1).
//
// The searches test several grids or templates (grids/templates.hpp) at once, one in each lane.
// Each search is written only once, with the compiler's own vector operators and the functions in
// this file. The branch for each instruction set defines these:
//
//   splat(word)                       The word in every lane.
//   count_bits(x)                     The number of set bits in each lane.
//   zero_lanes(x)                     A mask with bit i set if lane i is 0.
//   zero_and_at_most(zero, x, limit)  A mask of the lanes where `zero` is 0 and x <= limit.
#pragma once

#include "base/bits.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "simd/instruction_set.hpp"

namespace cluehunt::VARIANT {

#if defined(VARIANT_AVX512)

inline constexpr u32 kLanes = 8;
using Lanes = u64 __attribute__((vector_size(64)));

inline Lanes count_bits(Lanes x) { return Lanes(_mm512_popcnt_epi64(__m512i(x))); }
inline Lanes splat(u64 word) { return Lanes(_mm512_set1_epi64(word)); }
inline u32 zero_lanes(Lanes x) { return _mm512_testn_epi64_mask(__m512i(x), __m512i(x)); }

inline u32 zero_and_at_most(Lanes zero, Lanes x, Lanes limit) {
  return _mm512_mask_cmple_epi64_mask(zero_lanes(zero), __m512i(x), __m512i(limit));
}

#elif defined(VARIANT_AVX2)

inline constexpr u32 kLanes = 4;
using Lanes = u64 __attribute__((vector_size(32)));

inline Lanes splat(u64 word) { return Lanes(_mm256_set1_epi64x(word)); }

// AVX2 has no vector population count, so this looks up the count of each half byte in a table, and
// adds up the counts within each lane.
inline Lanes count_bits(Lanes x) {
  const __m256i of_nibble = _mm256_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4,  //
                                             0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
  const Lanes nibbles = splat(0x0f0f0f0f0f0f0f0f);
  const __m256i low = _mm256_shuffle_epi8(of_nibble, __m256i(x & nibbles));
  const __m256i high = _mm256_shuffle_epi8(of_nibble, __m256i(x >> 4 & nibbles));
  return Lanes(_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256()));
}

inline u32 zero_lanes(Lanes x) { return _mm256_movemask_pd(__m256d(x == 0)); }

inline u32 zero_and_at_most(Lanes zero, Lanes x, Lanes limit) {
  return _mm256_movemask_pd(__m256d(Lanes(zero == 0) & ~(limit - x)));
}

#elif defined(VARIANT_NEON)

// On NEON, `Lanes` is two 128-bit registers. Turning lanes into a bit mask is slow there, so one
// conversion serves both registers.
inline constexpr u32 kLanes = 4;
using Lanes = u64 __attribute__((vector_size(32)));

inline uint64x2_t first_half(Lanes x) { return uint64x2_t{x[0], x[1]}; }
inline uint64x2_t second_half(Lanes x) { return uint64x2_t{x[2], x[3]}; }

inline Lanes splat(u64 word) { return Lanes{word, word, word, word}; }

inline Lanes count_bits(Lanes x) {
  const auto count = [](uint64x2_t half) {
    return vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(uint8x16_t(half)))));
  };
  const uint64x2_t first = count(first_half(x)), second = count(second_half(x));
  return Lanes{first[0], first[1], second[0], second[1]};
}

// Returns a mask with one bit for each of the four lanes of `first` and `second`. Every lane must
// be all ones or all zeros.
inline u32 mask_of(uint64x2_t first, uint64x2_t second) {
  return vaddvq_u32(vuzp1q_u32(uint32x4_t(first), uint32x4_t(second)) & uint32x4_t{1, 2, 4, 8});
}

inline u32 zero_lanes(Lanes x) {
  return mask_of(vceqzq_u64(first_half(x)), vceqzq_u64(second_half(x)));
}

inline u32 zero_and_at_most(Lanes zero, Lanes x, Lanes limit) {
  return mask_of(vceqzq_u64(first_half(zero)) & vcleq_u64(first_half(x), first_half(limit)),
                 vceqzq_u64(second_half(zero)) & vcleq_u64(second_half(x), second_half(limit)));
}

#else

inline constexpr u32 kLanes = 1;
using Lanes = u64;

inline Lanes splat(u64 word) { return word; }
inline u32 zero_lanes(Lanes x) { return x == 0; }
inline u32 zero_and_at_most(Lanes zero, Lanes x, Lanes limit) { return (zero == 0) & (x <= limit); }

#endif

// Concatenates two masks of `Bits` bits each, with `low` in the lower bits.
template <u32 Bits>
u64 joined(u64 low, u64 high) {
#if defined(VARIANT_AVX512)
  if constexpr (Bits == 8) return _mm512_kunpackb(high, low);
  if constexpr (Bits == 16) return _mm512_kunpackw(high, low);
  if constexpr (Bits == 32) return _mm512_kunpackd(high, low);
#endif
  return low | high << Bits;
}

inline Lanes load(const u64* words) {
  Lanes x;
  std::memcpy(&x, words, sizeof x);
  return x;
}

inline void store(u64* words, Lanes x) { std::memcpy(words, &x, sizeof x); }

// Returns a mask of the lanes that hold real items when `left` items remain to be read: the first
// `left` lanes, or all the lanes if `left` is at least `kLanes`.
inline u32 first_lanes(u32 left) { return (1u << (left < kLanes ? left : kLanes)) - 1; }

// Writes to `out`, with no gaps, the lanes of `x` whose bits are set in `picked`, and returns their
// number. `out` needs room for all `kLanes` lanes.
inline u32 store_picked(u64* out, Lanes x, u32 picked) {
#if defined(VARIANT_AVX512)
  store(out, Lanes(_mm512_maskz_compress_epi64(picked, __m512i(x))));
#elif defined(VARIANT_AVX2)
  // For each mask, the indices of the 32-bit halves of the picked lanes, packed one to a byte.
  static constexpr std::array<u64, 16> kHalves = [] {
    std::array<u64, 16> halves{};
    for (u32 mask = 0; mask < 16; ++mask) {
      for (int lane = 3; lane >= 0; --lane) {
        if (mask >> lane & 1) halves[mask] = halves[mask] << 16 | (0x202 * lane + 0x100);
      }
    }
    return halves;
  }();
  const __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(kHalves[picked]));
  store(out, Lanes(_mm256_permutevar8x32_epi32(__m256i(x), order)));
#elif defined(VARIANT_NEON)
  // For each mask, the indices of the bytes of the picked lanes.
  static constexpr auto kBytes = [] {
    std::array<std::array<u8, 32>, 16> bytes{};
    for (u32 mask = 0; mask < 16; ++mask) {
      for (int from = 0, to = 0; from < 32; ++from) {
        if (mask >> from / 8 & 1) bytes[mask][to++] = from;
      }
    }
    return bytes;
  }();
  const uint8x16x2_t table{uint8x16_t(first_half(x)), uint8x16_t(second_half(x))};
  vst1q_u64(out, uint64x2_t(vqtbl2q_u8(table, vld1q_u8(&kBytes[picked][0]))));
  vst1q_u64(out + 2, uint64x2_t(vqtbl2q_u8(table, vld1q_u8(&kBytes[picked][16]))));
#else
  store(out, x);
#endif
  return count_bits(u64{picked});
}

// Returns the bitwise AND of all the lanes.
inline u64 common_bits(Lanes x) {
  u64 words[kLanes], common = ~u64{0};
  store(words, x);
  for (u64 word : words) common &= word;
  return common;
}

// Writes `first + i` to `out` for each set bit i of `bits`, in increasing order. `out` needs room
// for 32 numbers, because junk may be written after the last real one.
inline void write_indices(u32* out, u32 first, u32 bits) {
#if defined(VARIANT_AVX512)
  const __m512i steps = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const __m512i indices = _mm512_add_epi32(steps, _mm512_set1_epi32(first));
  _mm512_storeu_si512(out, _mm512_maskz_compress_epi32(bits, indices));
  const __m512i later = _mm512_add_epi32(indices, _mm512_set1_epi32(16));
  out += count_bits(bits & 0xffff);
  _mm512_storeu_si512(out, _mm512_maskz_compress_epi32(bits >> 16, later));
#elif defined(VARIANT_AVX2)
  // For each value of a byte, the positions of its set bits, packed one to a byte.
  static constexpr std::array<u64, 256> kPlaces = [] {
    std::array<u64, 256> places{};
    for (u32 byte = 0; byte < 256; ++byte) {
      for (int bit = 7; bit >= 0; --bit) {
        if (byte >> bit & 1) places[byte] = places[byte] << 8 | bit;
      }
    }
    return places;
  }();
  __m256i start = _mm256_set1_epi32(first);
  for (int part = 0; part < 4; ++part, bits >>= 8) {
    const __m256i places = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(kPlaces[bits & 255]));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), _mm256_add_epi32(start, places));
    start = _mm256_add_epi32(start, _mm256_set1_epi32(8));
    out += count_bits(bits & 255);
  }
#else
  // Most masks have few set bits, so this writes four indices at a time, even if some are junk. A
  // loop that stopped exactly at the last set bit would have its exit mispredicted.
  do {
    for (int at = 0; at < 4; ++at, bits &= bits - 1) {
      *out++ = first + lowest_bit(bits | u64{1} << 32);
    }
  } while (bits);
#endif
}

}  // namespace cluehunt::VARIANT
