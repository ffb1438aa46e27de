// The solver's rules for one digit in one band, as arithmetic on a 27-bit mask of the band's cells.
// A digit's "places" are the cells where it is still a candidate. A segment is the three cells that
// a row shares with a box.
//
// Each function treats every 32-bit word of a vector separately. So the words may be the digits and
// bands of one puzzle, as in a `Board`, or one digit and band of many puzzles, as in
// `AmbiguityScreen`.
#pragma once

#include "base/types.hpp"
#include "simd/bands.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

// Returns all nine cells of every row that contains at least one of `cells`.
inline Bands rows_with(Bands cells) {
  const Bands ends =
      (((cells & 0xff * kFirstColumn) + 0xff * kFirstColumn) | cells) & 0x100 * kFirstColumn;
  return ends + ends - (ends >> 8);
}

// Treats `x` as groups of three bit fields, and rotates each group so that every field gets the
// value of the next. A field is `Width` bits wide, and `Last` is the mask of each group's third
// field.
template <int Width, u32 Last>
inline Bands rotated(Bands x) {
  return (x >> Width & ~Last) | (x << 2 * Width & Last);
}

// Applies the rule that a digit lies in a different box in each of a band's three rows. `a` and `b`
// are the boxes that two of the rows can use, as one bit field for each box (see `rotated`).
// Returns the boxes that the third row can use: a box qualifies if `a` and `b` can take one each of
// the other two boxes. The same rule holds for the three bands and the three columns of a stack.
template <int Width, u32 Last>
inline Bands left_over(Bands a, Bands b) {
  constexpr auto rotate = rotated<Width, Last>;
  return rotate((a & rotate(b)) | (rotate(a) & b));
}

// Returns the cells of every segment where the digit could go and still leave a place for it, in
// different boxes, in the band's other two rows.
inline Bands usable_in_band(Bands places) {
  constexpr u32 kSegments = 0b001'001'001 * kFirstColumn;
  const Bands held = (places | places >> 1 | places >> 2) & kSegments;
  const Bands usable =
      left_over<3, 0700 * kFirstColumn>(held >> 9 | held << 18, held >> 18 | held << 9);
  return (usable << 3) - usable;
}

// Returns, in the low nine bits, the columns that contain any of `places`. The higher bits are
// junk.
inline Bands columns_of(Bands places) { return places | places >> 9 | places >> 18; }

// Returns the cells of every column where the digit could go in this band and still leave a place
// for it, in different columns of that stack, in the other two bands. `next` and `previous` are the
// `columns_of` the digit's places in those bands.
inline Bands usable_in_stack(Bands next, Bands previous) {
  const Bands usable = left_over<1, 0444>(next, previous) & 0777;
  return usable | usable << 9 | usable << 18;
}

// Returns `places` without the other cells of each row in which the digit is a naked single.
inline Bands without_rivals_of(Bands naked_singles, Bands places) {
  return places & (naked_singles | ~rows_with(naked_singles));
}

// Returns the members of `places` that are the digit's only place in their row.
inline Bands alone_in_row(Bands places) {
  return places & ~rows_with(places & (places - kFirstColumn));
}

}  // namespace cluehunt::VARIANT
