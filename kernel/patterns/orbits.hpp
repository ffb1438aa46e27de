// The symmetries that a pattern can show, and the orbits into which each one divides the cells.
//
// An orbit is a cell and all the cells that the symmetry takes it to. Under a half turn, r1c2 and
// r9c8 form one, and the centre forms one by itself. A symmetric pattern is a union of orbits.
#pragma once

#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

// The kinds of symmetry, in the order of `ALL_KINDS` in core/patterns.py.
enum Symmetry : u8 {
  kHalfTurn,
  kQuarterTurn,
  kMirror,
  kDiagonal,
  kBothMirrors,
  kBothDiagonals,
  kFull,
  kSticks,  // The outer bands change places, and so do the outer columns of each stack.
  kSymmetries
};

using CellMap = std::array<u8, 81>;  // The image of each cell.

// For each symmetry: two cell maps that generate its whole group. If one map is enough, it is
// listed twice.
inline constexpr std::array<std::array<CellMap, 2>, kSymmetries> kGenerators = [] {
  CellMap half{}, quarter{}, mirror{}, diagonal{}, sticks{};
  for (int cell = 0; cell < 81; ++cell) {
    const int row = cell / 9, column = cell % 9;
    half[cell] = 80 - cell;
    quarter[cell] = 9 * column + 8 - row;
    mirror[cell] = 9 * row + 8 - column;
    diagonal[cell] = 9 * column + row;
    sticks[cell] = 9 * (row / 3 == 1 ? row : 8 - row) + column + 2 - column % 3 * 2;
  }
  return std::array<std::array<CellMap, 2>, kSymmetries>{{
      {half, half},
      {quarter, quarter},
      {mirror, mirror},
      {diagonal, diagonal},
      {mirror, half},
      {diagonal, half},
      {diagonal, mirror},
      {sticks, sticks},
  }};
}();

// Returns the orbits of that `kind` of symmetry, ordered by their lowest-numbered cells.
inline std::vector<Cells> orbits_of(Symmetry kind) {
  std::vector<Cells> orbits;
  for (Cells left = Cells::all(); left; left -= orbits.back()) {
    Cells orbit = Cells::none();
    for (Cells waiting = Cells::of(left.first()); waiting; waiting -= orbit) {
      const int cell = waiting.pop();
      orbit |= Cells::of(cell);
      for (const CellMap& images : kGenerators[kind]) waiting |= Cells::of(images[cell]);
    }
    orbits.push_back(orbit);
  }
  return orbits;
}

}  // namespace cluehunt::VARIANT
