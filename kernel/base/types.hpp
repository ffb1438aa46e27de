// The plain types that all variants share, and that cross into Python.
//
// Each is an array of bytes with no padding, so a row of a NumPy array is read as one with no copy.
#pragma once

#include "base/library.hpp"

namespace cluehunt {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

// The 81 cells, row by row, with 0 for a blank. A full grid is a Puzzle too.
using Puzzle = std::array<u8, 81>;
using Puzzles = std::span<const Puzzle>;

// A recipe for a morph. Byte 0 is 1 to transpose first. Bytes 1 to 9 are the row, and 10 to 18 the
// column, that each position takes. Bytes 19 to 27 are the new labels of the digits.
using Transform = std::array<u8, 28>;

// A puzzle packed two cells to a byte, the first in the high half, so that keys sort as puzzles do.
using Key = std::array<u8, 41>;
using Keys = std::span<const Key>;

// The six orders of three things, such as the rows of a band. Much of the code names an order by
// its index here.
inline constexpr u8 kOrders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                     {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};

}  // namespace cluehunt
