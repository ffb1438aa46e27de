// Finds the sets of clues, taken from one solution, that complete the kept clues to a minimal
// puzzle.
//
// Such a set must meet three conditions. It hits the solution's difference from every other
// solution, so the puzzle is unique. Each of its cells is the only one to hit some difference, so
// the added clues are needed. And for each kept clue it lies within an agreement, the cells where
// one of that clue's witnesses agrees with the solution, so the kept clues stay needed.
//
// An agreement is of use only if it hits every difference itself. Few do, so most solutions fail at
// their first kept clues, before any set is tried.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/grid.hpp"
#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

// The search for one solution at a time. Call `reset`, `add_difference` for each other solution,
// `add_witnesses` for each kept clue, and then `each`.
class Completions {
 public:
  // Starts on a solution, of which only the `alive` cells may be added.
  void reset(Cells alive) {
    alive_ = alive;
    differences_.clear();
    agreements_.clear();
    ends_.clear();
  }

  // Takes the cells where another solution differs. A difference that holds another is dropped,
  // since whatever hits the smaller hits it too.
  void add_difference(Cells cells) {
    cells &= alive_;
    for (Cells known : differences_) {
      if (known.within(cells)) return;
    }
    u32 kept = 0;
    for (Cells known : differences_) {
      if (!cells.within(known)) differences_[kept++] = known;
    }
    differences_.resize(kept);
    differences_.push_back(cells);
  }

  // Takes the witnesses of one kept clue. Returns false if no set can keep that clue needed.
  bool add_witnesses(const Grid& solution, std::span<const Grid> witnesses) {
    const u32 begin = agreements_.size();
    Cells possible = Cells::none();
    for (const Grid& witness : witnesses) {
      const Cells agreement = alive_ - solution.difference(witness);
      if (!hits_all(agreement)) continue;
      if (alive_.within(agreement)) {  // This clue is needed whatever is added.
        agreements_.resize(begin);
        return true;
      }
      agreements_.push_back(agreement);
      possible |= agreement;
    }
    alive_ = possible;
    ends_.push_back(agreements_.size());
    return agreements_.size() > begin;
  }

  // Calls `take(cells)` once for each completion of at most `most` cells.
  template <class Take>
  void each(int most, WorkCounter& work, Take&& take) {
    extend(Cells::none(), alive_, most, 0, 0, work, take);
  }

 private:
  bool hits_all(Cells cells) const {
    for (Cells difference : differences_) {
      if (!(difference & cells)) return false;
    }
    return true;
  }

  // Extends `added` by up to `most` of the `allowed` cells. It branches on the difference not yet
  // hit that has the fewest of them, and a last cell must hit all that are left.
  //
  // The agreements that hold `added` are on top of `agreements_`, from `begin` on, in one list for
  // each kept clue. The ends of those lists are on top of `ends_`, from `first_end` on.
  template <class Take>
  void extend(Cells added, Cells allowed, int most, u32 begin, u32 first_end, WorkCounter& work,
              Take& take) {
    work.add(1 + differences_.size() / 256);
    Cells needed = Cells::none(), narrowest = Cells::all();
    bool finished = true;
    for (Cells difference : differences_) {
      const Cells hit = difference & added;
      if (hit.size() == 1) needed |= hit;
      if (hit) continue;
      finished = false;
      if (most == 1) {
        narrowest &= difference & allowed;
      } else if ((difference & allowed).size() < narrowest.size()) {
        narrowest = difference & allowed;
      }
    }
    if (!added.within(needed)) return;
    if (finished) return take(added);
    const u32 top = agreements_.size(), top_end = ends_.size();
    while (most > 0 && narrowest) {
      const Cells cell = Cells::of(narrowest.pop());
      allowed -= cell;
      if (Cells possible = allowed; narrow(cell, begin, first_end, possible)) {
        extend(added | cell, possible, most - 1, top, top_end, work, take);
      }
      agreements_.resize(top);
      ends_.resize(top_end);
    }
  }

  // Pushes a copy of the lists with only the agreements that hold `cell` too, and cuts `possible`
  // down to the cells that every list still offers. Returns false if a list is left empty.
  bool narrow(Cells cell, u32 at, u32 first_end, Cells& possible) {
    for (u32 list = first_end, lists = ends_.size(); list < lists; ++list) {
      Cells any = Cells::none();
      for (; at < ends_[list]; ++at) {
        const Cells agreement = agreements_[at];
        if (!(agreement & cell)) continue;
        agreements_.push_back(agreement);
        any |= agreement;
      }
      if (!any) return false;
      possible &= any;
      ends_.push_back(agreements_.size());
    }
    return true;
  }

  Cells alive_{};
  std::vector<Cells> differences_;
  std::vector<Cells> agreements_;
  std::vector<u32> ends_;
};

}  // namespace cluehunt::VARIANT
