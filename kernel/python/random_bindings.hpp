// The Python bindings for making random puzzles. src/cluehunt/_kernel.pyi describes each function.
#pragma once

#include "python/arrays.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "patterns/orbits.hpp"
#include "random/annealer.hpp"
#include "random/automorphic_puzzles.hpp"
#include "random/random.hpp"
#include "random/symmetric_puzzles.hpp"
#include "random/thinning.hpp"
#include "symmetric/layouts.hpp"

namespace cluehunt::VARIANT {

// Makes `count` attempts, numbered from `first`, without the GIL. Each calls `attempt(random,
// work)` with the random stream of its own number. Returns the puzzles of the attempts that
// succeed.
template <class Attempt>
nb::object map_attempts(const CancelToken& cancel, u64 seed, u64 first, u64 count,
                        Attempt&& attempt) {
  return to_array<u8>(without_gil(cancel, [&](WorkCounter& work) {
    std::vector<Puzzle> puzzles;
    for (u64 stream = first; stream < first + count; ++stream) {
      Random random(seed, stream);
      if (const std::optional<Puzzle> puzzle = attempt(random, work)) puzzles.push_back(*puzzle);
    }
    return puzzles;
  }));
}

inline void bind_random(nb::module_& module) {
  module.def("random_minimal", [](const CancelToken& cancel, u64 seed, u64 first, u64 count) {
    return map_attempts(cancel, seed, first, count, random_minimal);
  });
  module.def("random_symmetric",
             [](const CancelToken& cancel, u64 seed, u64 first, u64 count, u8 kind, int clues) {
               const std::vector<Cells> orbits = orbits_of(Symmetry(kind));
               return map_attempts(cancel, seed, first, count, [&](auto& random, auto& work) {
                 if (clues) return anneal_on_orbits(orbits, clues, random, work);
                 return SymmetricAttempt(orbits, random, work).run();
               });
             });
  module.def("random_automorphic",
             [](const CancelToken& cancel, u64 seed, u64 first, u64 count, u8 kind) {
               const Automorphism morph = standard_morph(Symmetry(kind));
               return map_attempts(cancel, seed, first, count, [&](auto& random, auto& work) {
                 return random_automorphic(morph, random, work);
               });
             });
  module.def("random_on_pattern",
             [](const CancelToken& cancel, u64 seed, u64 first, u64 count, BatchIn pattern) {
               const Cells cells = clue_cells(single_puzzle(pattern));
               if (!cells) throw nb::value_error("the pattern is empty");
               return map_attempts(cancel, seed, first, count, [&](auto& random, auto& work) {
                 return Annealer(cells, random, work).run();
               });
             });
}

}  // namespace cluehunt::VARIANT
