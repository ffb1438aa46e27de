// Which clues of one solution, added to the kept clues, make a minimal puzzle?
//
// They must hit its difference from every other solution, each with a difference to itself, and
// for every kept clue they must lie within the cells where some witness agrees with the solution.
// Such a witness's cells hit every difference too. Few do, so most solutions fail at the first
// kept clues, before any set is tried.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/grid.hpp"
#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

class Completions {
 public:
  // Starts on a solution, of which only the `alive` cells may be added.
  void reset(Cells alive) {
    alive_ = alive;
    differences_.clear();
    agreements_.clear();
    ends_.clear();
  }

  // Only the differences that hold no other are kept.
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

  // After all differences: takes one kept clue's witnesses. False if no set can keep it needed.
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

  // Calls `take(cells)` once for each set of at most `most` cells.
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

  // The witnesses that agree with `added` are the top of two stacks: their lists begin at `begin`
  // in `agreements_`, and end where `ends_` says from `first_end` on.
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

  // Pushes the witnesses that agree at `cell` too. False if some clue is left with none.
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
