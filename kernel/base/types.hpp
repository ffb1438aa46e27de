// The plain types that pass between the kernel and Python. They are the same in every variant of
// the kernel, whatever its instruction set.
//
// `Puzzle`, `Transform` and `Key` are arrays of bytes with no padding, so a row of a NumPy array
// can be read as any of them without a copy.
#pragma once

#include "base/library.hpp"

namespace cluehunt {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

// A set of digits has one bit for each of the nine. This is the set of them all.
inline constexpr u32 kAllDigits = 0x1ff;

// The 81 cells, row by row, with 0 for a blank. A full grid is a Puzzle too.
using Puzzle = std::array<u8, 81>;
using Puzzles = std::span<const Puzzle>;

// Describes how to turn a puzzle into an equivalent one, which is called a morph. Byte 0 is 1 if
// the puzzle is transposed first. Bytes 1 to 9 give the old row that each new row is taken from,
// and bytes 10 to 18 do the same for the columns. Bytes 19 to 27 are the new labels of digits 1 to
// 9.
using Transform = std::array<u8, 28>;

// A puzzle packed two cells to a byte. The earlier cell is in the high four bits, so that keys sort
// in the same order as their puzzles.
using Key = std::array<u8, 41>;
using Keys = std::span<const Key>;

// The six permutations of three things, such as the rows of a band. Much of the code names a
// permutation, or "order", by its index in this table.
inline constexpr u8 kOrders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                     {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};

}  // namespace cluehunt
