// The move that deletes and adds whole orbits of cells, and so keeps the symmetry of a pattern. It
// finds the symmetric part of {-n,+m}, the move that deletes n clues and adds up to m.
//
// Only the pattern is symmetric, not the digits, so the added cells are filled in every way. All
// the fillings that follow one deletion share a `SolutionPairs`, which rejects many without the
// solver. A pattern may have its symmetry in several ways, each with different orbits, and all are
// searched.
#pragma once

#include "base/cells.hpp"
#include "base/finds.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "patterns/fill.hpp"
#include "patterns/orbits.hpp"
#include "patterns/symmetries.hpp"

namespace cluehunt::VARIANT {

// `minus` and `plus` count clues, not orbits. The move deletes up to `minus` clues, and a result
// has at most `plus` - `minus` more clues than its source.
struct OrbitMove {
  Symmetry kind;
  int minus, plus;

  // Returns the minimal puzzles that the move reaches from each source, in that source's layout.
  Finds run(Puzzles sources, Filler& filler) const {
    return filler.each_source(sources, [&](const Puzzle& source) { search(source, filler); });
  }

 private:
  void search(const Puzzle& source, Filler& filler) const {
    const Cells pattern = clue_cells(source);
    for (const std::vector<Cells>& orbits : divisions_of(source)) {
      each_union(orbits, pattern, minus, [&](Cells deleted) {
        const Cells kept = pattern - deleted;
        filler.fill_each(clues_at(source, kept), [&](auto&& fill) {
          each_union(orbits, Cells::all() - kept, plus - minus + deleted.size(), fill);
        });
      });
    }
  }

  // Returns each distinct way in which the symmetry divides the 81 cells into orbits, over the
  // morphs of `source` that show it. The orbits are given in the layout of `source` itself.
  std::vector<std::vector<Cells>> divisions_of(const Puzzle& source) const {
    std::vector<std::vector<Cells>> divisions;
    SymmetrySearch morphs(source);
    morphs.find(kind, [&] {
      std::vector<Cells> orbits = orbits_of(kind);
      for (Cells& orbit : orbits) {
        for (Cells left = std::exchange(orbit, Cells::none()); left;) {
          orbit |= Cells::of(morphs.source_of(left.pop()));
        }
      }
      std::ranges::sort(orbits, {}, &Cells::first);
      if (std::ranges::find(divisions, orbits) == divisions.end()) divisions.push_back(orbits);
      return false;
    });
    return divisions;
  }

  // Calls `take(cells)` for each union of `orbits` that lies inside `within` and has at most `most`
  // cells, including the empty union. `chosen` holds the orbits that the recursion has taken so
  // far.
  template <class Take>
  static void each_union(std::span<const Cells> orbits, Cells within, int most, Take&& take,
                         Cells chosen = Cells::none()) {
    if (most < 0) return;
    take(chosen);
    for (std::size_t at = 0; at < orbits.size(); ++at) {
      if (!orbits[at].within(within)) continue;
      each_union(orbits.subspan(at + 1), within, most - orbits[at].size(), take,
                 chosen | orbits[at]);
    }
  }
};

}  // namespace cluehunt::VARIANT
