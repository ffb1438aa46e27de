// Lays an automorphic puzzle out so that a standard morph leaves it unchanged.
//
// A unique puzzle can have three kinds of automorphism of order two: the half turn, the diagonal
// and sticks. The cells that each one leaves in place decide how many digits keep their names: one,
// three and three. In the standard morph those are the first digits, and the others swap in pairs.
// Walks store their puzzles in canonical form, so each step lays its puzzle out again. That takes
// some microseconds.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"
#include "patterns/orbits.hpp"
#include "patterns/symmetries.hpp"
#include "symmetric/automorphism.hpp"

namespace cluehunt::VARIANT {

inline int fixed_digits(Symmetry kind) { return kind == kHalfTurn ? 1 : 3; }

inline Automorphism standard_morph(Symmetry kind) {
  std::array<u8, 9> digits;
  for (int digit = 0; digit < 9; ++digit) {
    digits[digit] = digit < fixed_digits(kind) ? digit : ((digit - 1) ^ 1) + 1;
  }
  return Automorphism(kGenerators[kind][0], digits);
}

// Renames the digits of a puzzle whose pattern shows the symmetry, so that the standard morph
// leaves it unchanged. Returns nothing if no names will do.
inline std::optional<Puzzle> with_standard_digits(Puzzle puzzle, Symmetry kind) {
  // `names` has room for any byte, because the compiler cannot tell that an image is a digit.
  u8 images[10] = {}, names[256] = {};
  for (int cell = 0; cell < 81; ++cell) {
    const u8 image = puzzle[kGenerators[kind][0][cell]];
    const u8 before = std::exchange(images[puzzle[cell]], image);
    if (before && before != image) return std::nullopt;
  }
  int fixed = 0, swapped = fixed_digits(kind);  // The last names that have been given.
  for (int digit = 1; digit <= 9; ++digit) {
    if (images[digit] == digit) names[digit] = ++fixed;
    if (images[digit] > digit) names[digit] = ++swapped, names[images[digit]] = ++swapped;
  }
  if (fixed > fixed_digits(kind) || swapped > 9) return std::nullopt;
  for (u8& digit : puzzle) digit = names[digit];
  return puzzle;
}

// Returns a standard layout for each automorphism of that kind that the puzzle has.
inline std::vector<Puzzle> automorphic_layouts(const Puzzle& puzzle, Symmetry kind) {
  std::vector<Puzzle> layouts;
  SymmetrySearch morphs(puzzle);
  morphs.find(kind, [&] {
    if (const auto layout = with_standard_digits(morphs.laid_out(puzzle), kind)) {
      layouts.push_back(*layout);
    }
    return false;
  });
  return layouts;
}

}  // namespace cluehunt::VARIANT
