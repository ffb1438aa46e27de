// Asks an x86-64 CPU, and the system, which of the variants they can run.
//
// `__builtin_cpu_supports` would need a start-up routine from the compiler's own library. Where
// that is not linked, as in some cross builds, it denies every feature without a word.
//
// The features are those of VARIANT_TARGET in simd/instruction_set.hpp.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"

#ifdef __x86_64__

namespace cluehunt {

// What the instruction CPUID answers to one question. An unknown question gives no bits.
struct CpuAnswer {
  unsigned a = 0, b = 0, c = 0, d = 0;
  explicit CpuAnswer(unsigned leaf) { __get_cpuid_count(leaf, 0, &a, &b, &c, &d); }
};

inline bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

// Whether the system saves these groups of registers when it switches threads.
inline bool system_saves(unsigned groups) {
  if (!has_all(CpuAnswer(1).c, bit_OSXSAVE)) return false;
  unsigned low, high;
  asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return has_all(low, groups);
}

inline bool runs_avx2() {
  constexpr unsigned kRegistersOf256Bits = 0b110;
  return system_saves(kRegistersOf256Bits) && has_all(CpuAnswer(1).c, bit_AVX | bit_POPCNT) &&
         has_all(CpuAnswer(7).b, bit_AVX2 | bit_BMI | bit_BMI2);
}

inline bool runs_avx512() {
  constexpr unsigned kMasksAndRegistersOf512Bits = 0b1110'0000;
  const CpuAnswer features(7);
  return runs_avx2() && system_saves(kMasksAndRegistersOf512Bits) &&
         has_all(features.b, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL) &&
         has_all(features.c, bit_AVX512VPOPCNTDQ);
}

}  // namespace cluehunt

#endif
