// Switches a variant's instruction set on and off, and declares its intrinsics.
//
// The kernel is compiled once for each instruction set, and each copy is called a variant. The
// compiler may use the variant's AVX2 or AVX-512 instructions in any function that is defined
// between BEGIN_INSTRUCTION_SET and END_INSTRUCTION_SET. In the portable and NEON variants, the two
// macros do nothing. Only python/variant.hpp uses them, and it says why they are pragmas and not
// compiler flags.
#pragma once

#include "base/library.hpp"

// simd/cpu.hpp asks the CPU for these same features before a variant is offered.
#if defined(VARIANT_AVX512)
#define VARIANT_TARGET "avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vpopcntdq"
#elif defined(VARIANT_AVX2)
#define VARIANT_TARGET "avx2,bmi,bmi2,popcnt"
#endif

#if defined(VARIANT_TARGET)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

// This takes two macros, so that VARIANT_TARGET is expanded before the pragma is made into a
// string.
#define PRAGMA_TEXT(text) _Pragma(#text)
#define PRAGMA(text) PRAGMA_TEXT(text)

#if !defined(VARIANT_TARGET)
#define BEGIN_INSTRUCTION_SET
#define END_INSTRUCTION_SET
#elif defined(__clang__)
#define BEGIN_INSTRUCTION_SET \
  PRAGMA(clang attribute push(__attribute__((target(VARIANT_TARGET))), apply_to = function))
#define END_INSTRUCTION_SET PRAGMA(clang attribute pop)
#else
#define BEGIN_INSTRUCTION_SET PRAGMA(GCC push_options) PRAGMA(GCC target(VARIANT_TARGET))
#define END_INSTRUCTION_SET PRAGMA(GCC pop_options)
#endif
