// Finds out whether an x86-64 CPU and its operating system can run the kernel's AVX2 and AVX-512
// variants.
//
// It uses CPUID directly, because `__builtin_cpu_supports` needs a start-up routine from the
// compiler's own library. Where that routine is not linked, as in some cross builds, the builtin
// silently reports every feature as missing.
//
// The features tested here must match VARIANT_TARGET in simd/instruction_set.hpp.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"

#ifdef __x86_64__

namespace cluehunt {

// The registers EAX, EBX, ECX and EDX that CPUID returns for `leaf`. All four are 0 if the CPU does
// not have that leaf.
struct CpuAnswer {
  unsigned a = 0, b = 0, c = 0, d = 0;
  explicit CpuAnswer(unsigned leaf) { __get_cpuid_count(leaf, 0, &a, &b, &c, &d); }
};

inline bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

// Says whether the operating system saves certain groups of registers when it switches threads.
// `groups` is a mask of bits of the control register XCR0, one for each group.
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
