// The solver's rules for one digit in one band, as arithmetic on the 27 bits of its cells.
//
// Each function treats every word of a vector by itself. So the words may be the digits and bands
// of one puzzle, as in a `Board`, or one digit and band of many puzzles, as in `AmbiguityScreen`.
#pragma once

#include "base/types.hpp"
#include "simd/bands.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

// The whole of each row that has one of the cells.
inline Bands rows_with(Bands cells) {
  const Bands ends =
      (((cells & 0xff * kFirstColumn) + 0xff * kFirstColumn) | cells) & 0x100 * kFirstColumn;
  return ends + ends - (ends >> 8);
}

// Rotates every group of three fields, so that each field gets the value of the next. A field is
// `Width` bits wide, and `Last` has the bits of each group's third field.
template <int Width, u32 Last>
inline Bands rotated(Bands x) {
  return (x >> Width & ~Last) | (x << 2 * Width & Last);
}

// Three lines must each take a different one of three things, as the rows of a band take its
// boxes. Given the things that lines `a` and `b` can take, this returns those that the third may
// take: the ones for which `a` and `b` can share out the other two.
template <int Width, u32 Last>
inline Bands left_over(Bands a, Bands b) {
  constexpr auto rotate = rotated<Width, Last>;
  return rotate((a & rotate(b)) | (rotate(a) & b));
}

// The segments that a digit can take, if the band's other two rows are to have it too.
inline Bands usable_in_band(Bands places) {
  constexpr u32 kSegments = 0b001'001'001 * kFirstColumn;
  const Bands held = (places | places >> 1 | places >> 2) & kSegments;
  const Bands usable =
      left_over<3, 0700 * kFirstColumn>(held >> 9 | held << 18, held >> 18 | held << 9);
  return (usable << 3) - usable;
}

// The columns that have any of these places, in the low nine bits. The higher bits mean nothing.
inline Bands columns_of(Bands places) { return places | places >> 9 | places >> 18; }

// The columns that a digit can take in a band, if the next band and the previous one are to have it
// too. The arguments are their `columns_of`.
inline Bands usable_in_stack(Bands next, Bands previous) {
  const Bands usable = left_over<1, 0444>(next, previous) & 0777;
  return usable | usable << 9 | usable << 18;
}

// Takes the digit from the rest of each row in which it is a naked single.
inline Bands without_rivals_of(Bands naked_singles, Bands places) {
  return places & (naked_singles | ~rows_with(naked_singles));
}

// The places that are the only one in their row.
inline Bands alone_in_row(Bands places) {
  return places & ~rows_with(places & (places - kFirstColumn));
}

}  // namespace cluehunt::VARIANT
