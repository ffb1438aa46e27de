// Chooses a puzzle's weak clues: those that the fewest nearby grids contradict. The other clues are
// called strong.
//
// Seven in eight of the grids in a `GridTable` contradict as many clues as its budget allows. They
// serve only as witnesses, which prove that a clue is still needed. Nearly every branch of the
// search ends because a weak clue has no witness. So the table leaves out the grids that spend the
// whole budget on strong clues, and the solver checks the few puzzles that pass the test on the
// weak clues. That leaves out a quarter to a half of the grids.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/clue_order.hpp"
#include "grids/grid_lister.hpp"

namespace cluehunt::VARIANT {

// Numbers the clues of `parent`, weakest first, for a search that deletes `minus` clues, and
// chooses how many count as weak. Where that is not worth doing, it returns `ClueOrder::by_cell`.
// The choice affects only the cost of the search, never its results.
inline ClueOrder weakest_first(const Puzzle& parent, int minus, WorkCounter& work) {
  // The more clues are deleted and the fewer remain, the more puzzles pass the test on each weak
  // clue, so more clues must count as weak. These constants gave the shortest measured times.
  ClueOrder order = ClueOrder::by_cell(parent);
  const int weak = 4 + minus * (minus + 5) / 2 + 2 * std::max(0, 35 + minus - order.size);
  if (minus == 0 || weak >= order.size) return order;

  // If the parent has more nearby grids than this, its clues are not worth sorting.
  constexpr u32 kMostGrids = 1 << 16;
  struct TooManyGrids {};
  u32 witnesses[81] = {}, grids = 0;
  const auto count = [&](std::span<const ListedGrid> some) {
    if ((grids += some.size()) > kMostGrids) throw TooManyGrids{};
    for (const ListedGrid& one : some) {
      for (u64 left = one.clues; left; left &= left - 1) ++witnesses[order.cells[lowest_bit(left)]];
    }
  };
  try {
    std::atomic<u64> tickets = 0;
    GridLister(parent, order, std::min(minus, 2), work).list(JobShare(tickets), count);
  } catch (const TooManyGrids&) {
    return order;
  }
  std::ranges::stable_sort(std::span(order.cells).first(order.size), {},
                           [&](u8 cell) { return witnesses[cell]; });
  order.weak = weak;
  return order;
}

}  // namespace cluehunt::VARIANT
