// Finds the minimal unavoidable sets of a grid: the sets of cells that can be refilled in another
// way, and that contain no smaller such set.
//
// `RefillSearch` lists grids that differ from the given grid in at most n cells. The sets of
// differing cells that contain no other such set are the minimal sets of up to n cells. Any other
// filling of a minimal set changes all of its cells. The cost grows steeply with n, and
// docs/how-it-works/figures.md gives it for n = 12.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/finds.hpp"
#include "base/grid.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "moves/refill_search.hpp"
#include "solve/board.hpp"
#include "solve/solver.hpp"

namespace cluehunt::VARIANT {

// Another filling of an unavoidable set: the set's cells, and the whole grid that results.
struct Refill {
  Cells cells;
  Grid grid;
};

// Gathers unavoidable sets of one grid, and returns those that are minimal.
class UnavoidableSets {
 public:
  explicit UnavoidableSets(const Puzzle& grid) : grid_(grid) {}

  // Adds the sets of up to `size` cells.
  void add_up_to(int size, WorkCounter& work) {
    RefillSearch(grid_, size, work).each([&](Cells cells, const Puzzle& other) {
      refills_.push_back({cells, Grid::of(other)});
      // Most large sets are unions of small sets, so they are dropped now and then to save memory.
      if (refills_.size() > 2 * checked_ + kMostUnchecked) keep_minimal(work);
    });
  }

  // Adds the sets within two rows, two columns or two digits, which have up to 18 cells.
  void add_within_pairs(WorkCounter& work) {
    for (int a = 0; a < 9; ++a) {
      for (int b = 0; b < a; ++b) {
        add_within([&](int cell) { return cell / 9 == a || cell / 9 == b; }, work);
        add_within([&](int cell) { return cell % 9 == a || cell % 9 == b; }, work);
        add_within([&](int cell) { return grid_[cell] == a + 1 || grid_[cell] == b + 1; }, work);
      }
    }
  }

  // Returns each refill of each minimal set once. The refills are sorted by size and then by cells,
  // so those of one set are adjacent.
  const std::vector<Refill>& refills(WorkCounter& work) {
    keep_minimal(work);
    return refills_;
  }

 private:
  static constexpr std::size_t kMostUnchecked = 1 << 16;

  // Adds every other way to fill the cells for which `inside(cell)` is true.
  template <class Inside>
  void add_within(Inside&& inside, WorkCounter& work) {
    Puzzle rest;
    for (int cell = 0; cell < 81; ++cell) rest[cell] = inside(cell) ? 0 : grid_[cell];
    each_solution(Board(rest), work, [&](const Board& solved) {
      const Puzzle other = solved.grid();
      if (other != grid_) refills_.push_back({differing_cells(grid_, other), Grid::of(other)});
      return true;
    });
  }

  // Orders refills by size, then by cells, and then by digits.
  static bool before(const Refill& a, const Refill& b) {
    if (a.cells.size() != b.cells.size()) return a.cells.size() < b.cells.size();
    const Cells apart = (a.cells - b.cells) | (b.cells - a.cells);
    if (apart) return bool(a.cells & Cells::of(apart.first()));
    return std::memcmp(&a.grid, &b.grid, sizeof(Grid)) < 0;
  }

  // Sorts the refills, and drops duplicates and every refill whose cells contain a smaller set.
  void keep_minimal(WorkCounter& work) {
    std::sort(refills_.begin(), refills_.end(), before);
    std::size_t kept = 0, smaller = 0;
    for (const Refill& refill : refills_) {
      if (kept && !before(refills_[kept - 1], refill)) continue;
      while (smaller < kept && refills_[smaller].cells.size() < refill.cells.size()) ++smaller;
      std::size_t at = 0;
      while (at < smaller && !refills_[at].cells.within(refill.cells)) ++at;
      work.add(1 + at / 1024);
      if (at == smaller) refills_[kept++] = refill;
    }
    refills_.resize(checked_ = kept);
  }

  Puzzle grid_;
  std::vector<Refill> refills_;
  std::size_t checked_ = 0;  // How many refills the last `keep_minimal` left.
};

// Lists each grid's minimal unavoidable sets of up to `size` cells. A set is written as a puzzle
// that has the grid's digits in the set's cells. It is listed once for each other way to fill it.
inline Finds find_unavoidable(Puzzles grids, int size, WorkCounter& work) {
  Finds finds;
  for (u32 source = 0; source < grids.size(); ++source) {
    UnavoidableSets sets(grids[source]);
    sets.add_up_to(size, work);
    for (const Refill& refill : sets.refills(work)) {
      finds.add(clues_at(grids[source], refill.cells), source);
    }
  }
  return finds;
}

}  // namespace cluehunt::VARIANT
