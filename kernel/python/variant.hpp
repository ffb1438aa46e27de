// One variant of the kernel. The build includes this file once for each instruction set, with
// VARIANT naming its namespace.
//
// The instruction set is switched on by pragma, after every library header, and not by a compiler
// flag. So a library function that the linker shares between variants never holds wide
// instructions.

#include "python/arrays.hpp"
#include "base/buffer.hpp"
#include "base/common.hpp"

#ifdef __aarch64__
#include <arm_neon.h>
#endif

#if defined(VARIANT_AVX512)
#define VARIANT_TARGET "avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vpopcntdq"
#elif defined(VARIANT_AVX2)
#define VARIANT_TARGET "avx2,bmi,bmi2,popcnt"
#endif

#define PRAGMA_TEXT(text) _Pragma(#text)
#define PRAGMA(text) PRAGMA_TEXT(text)

#ifdef VARIANT_TARGET
#include <immintrin.h>
#ifdef __clang__
PRAGMA(clang attribute push(__attribute__((target(VARIANT_TARGET))), apply_to = function))
#else
PRAGMA(GCC push_options)
PRAGMA(GCC target(VARIANT_TARGET))
#endif
#endif

#include "canon/canonicaliser.hpp"
#include "lists/keys.hpp"
#include "near/neighbourhood.hpp"
#include "lists/distance.hpp"
#include "solve/singles.hpp"
#include "lists/subset_keys.hpp"
#include "moves/swaps.hpp"
#include "moves/twins.hpp"
#include "solve/verdict.hpp"

#ifdef VARIANT_TARGET
#ifdef __clang__
PRAGMA(clang attribute pop)
#else
PRAGMA(GCC pop_options)
#endif
#endif

#include "python/bindings.hpp"
