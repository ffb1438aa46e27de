// The types that cross into Python.
#pragma once

#include "base/library.hpp"

namespace cluehunt {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

// Row by row; 0 is a blank.
using Puzzle = std::array<u8, 81>;
using Puzzles = std::span<const Puzzle>;

// 1 to transpose first; the row, then the column, that each position takes; each digit's new label.
using Transform = std::array<u8, 28>;

// A puzzle with two cells to a byte, the first in the high half.
using Key = std::array<u8, 41>;
using Keys = std::span<const Key>;

// The six orders of three things.
inline constexpr u8 kOrders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                     {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};

}  // namespace cluehunt
