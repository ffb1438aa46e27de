// Chooses a parent's weak clues: those that the fewest grids contradict.
//
// The grids at the top of a table's budget are seven in eight, and serve only as witnesses. Nearly
// every search ends on a weak clue, for want of a witness. So the table leaves out the top grids
// that contradict only strong clues, and the solver is asked about the few puzzles that get past
// the weak ones. That leaves out a quarter to a half of the grids.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "grids/clue_order.hpp"
#include "grids/grid_lister.hpp"

namespace cluehunt::VARIANT {

// The order for a search that deletes `minus` clues. Any order gives the same results.
inline ClueOrder weakest_first(const Puzzle& parent, int minus, WorkCounter& work) {
  // The more clues go and the fewer are left, the more puzzles get past each weak clue.
  // These figures are where the times were measured to be least.
  ClueOrder order = ClueOrder::by_cell(parent);
  const int weak = 4 + minus * (minus + 5) / 2 + 2 * std::max(0, 35 + minus - order.size);
  if (minus == 0 || weak >= order.size) return order;

  constexpr u32 kMostGrids = 1 << 16;  // A parent with more is not worth sorting out.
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
