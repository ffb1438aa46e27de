// Rearranges and relabels an automorphic puzzle so that a fixed, standard morph leaves it
// unchanged.
//
// A unique puzzle can have three kinds of automorphism of order two: the half turn, the diagonal
// and sticks (see patterns/orbits.hpp). The cells that stay in place decide how many digits map to
// themselves: one digit under the half turn, and three under the other two kinds. In the standard
// morph those are the lowest digits, and the rest swap in pairs. For example, the standard half
// turn keeps 1, and swaps 2 with 3, 4 with 5, 6 with 7 and 8 with 9.
//
// Walks store their puzzles in canonical form, so each step has to lay its puzzle out again. That
// takes some microseconds.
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

// Renames the digits of `puzzle` so that the standard morph of that `kind` leaves it unchanged. Its
// pattern must already show the symmetry. Returns nothing if no renaming achieves that.
inline std::optional<Puzzle> with_standard_digits(Puzzle puzzle, Symmetry kind) {
  // `names` has room for any byte, because the compiler cannot tell that an image is a digit.
  u8 images[10] = {}, names[256] = {};
  for (int cell = 0; cell < 81; ++cell) {
    const u8 image = puzzle[kGenerators[kind][0][cell]];
    const u8 before = std::exchange(images[puzzle[cell]], image);
    if (before && before != image) return std::nullopt;
  }
  int fixed = 0, swapped = fixed_digits(kind);  // The last name given to each kind of digit.
  for (int digit = 1; digit <= 9; ++digit) {
    if (images[digit] == digit) names[digit] = ++fixed;
    if (images[digit] > digit) names[digit] = ++swapped, names[images[digit]] = ++swapped;
  }
  if (fixed > fixed_digits(kind) || swapped > 9) return std::nullopt;
  for (u8& digit : puzzle) digit = names[digit];
  return puzzle;
}

// For each automorphism of that `kind` that `puzzle` has, returns a morph of the puzzle in which
// that automorphism is the standard morph.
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
