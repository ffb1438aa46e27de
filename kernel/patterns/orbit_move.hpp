// The part of {-n,+m} that keeps a symmetry: it deletes and adds whole orbits of cells.
//
// The digits of an orbit are unrelated, so each set of added orbits is filled in every way. All the
// fillings above one set of deleted orbits share their proofs of several solutions. A pattern may
// have its symmetry in several ways, with other orbits in each, and all of them are searched.
#pragma once

#include "base/cells.hpp"
#include "base/finds.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "patterns/fill.hpp"
#include "patterns/orbits.hpp"
#include "patterns/symmetries.hpp"

namespace cluehunt::VARIANT {

// It counts in clues. A result has at most `plus` - `minus` more than its source.
struct OrbitMove {
  Symmetry kind;
  int minus, plus;

  // Returns the minimal neighbours of each source. They lie as the source does.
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

  // Returns the distinct ways in which the symmetry divides the source's own cells into orbits.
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

  // Calls `take(cells)` for each union of orbits `within` those cells that has at most `most`.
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
