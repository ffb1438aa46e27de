// One variant of the kernel: all its code, compiled for one instruction set.
//
// The build compiles this file once for each variant: portable everywhere, avx2 and avx512 on
// x86-64, and neon on AArch64. The macro VARIANT names the variant's namespace, so the linker keeps
// the variants' functions apart. The price is compile time.
//
// For an inline function outside those namespaces, such as a method of std::vector, the linker
// keeps one copy for all variants. If that copy held AVX instructions, the portable variant would
// crash on an older CPU. So the instruction set is switched on by a pragma after every shared
// header, and not by a compiler flag. `make headers` fails if a header is included on the wrong
// side of that pragma.
#pragma once

// What the variants share: the libraries, and everything in plain `namespace cluehunt`.
#include "python/arrays.hpp"  // First, because Python.h must come before the standard library.
#include "base/buffer.hpp"
#include "base/cancellation.hpp"
#include "base/finds.hpp"
#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "base/wanted.hpp"
#include "simd/instruction_set.hpp"

// The variant's own code: the headers that the bindings call.
BEGIN_INSTRUCTION_SET
#include "canon/canonicaliser.hpp"
#include "lists/distance.hpp"
#include "lists/key_text.hpp"
#include "lists/keys.hpp"
#include "lists/subset_keys.hpp"
#include "moves/minimiser.hpp"
#include "moves/swaps.hpp"
#include "moves/twins.hpp"
#include "moves/unavoidable.hpp"
#include "near/neighbourhood.hpp"
#include "near/step_batch.hpp"
#include "patterns/fill.hpp"
#include "patterns/orbit_move.hpp"
#include "patterns/symmetries.hpp"
#include "random/annealer.hpp"
#include "random/automorphic_puzzles.hpp"
#include "random/symmetric_puzzles.hpp"
#include "random/thinning.hpp"
#include "rating/ratings.hpp"
#include "rating/tridagon.hpp"
#include "scan/scan.hpp"
#include "solve/singles.hpp"
#include "solve/solver.hpp"
#include "solve/verdict.hpp"
#include "walk/stretch.hpp"
#include "walk/symmetric_step.hpp"
#include "walk/walk_step.hpp"
END_INSTRUCTION_SET

// The bindings only pass arrays to and fro, and need no wide instructions.
#include "python/bindings.hpp"
