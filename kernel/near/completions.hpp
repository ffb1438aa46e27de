// Given a puzzle with some clues deleted, and one of its solutions, finds the sets of that
// solution's cells that complete the kept clues to a minimal puzzle. It is a search for minimal
// hitting sets.
//
// A "difference" is the set of cells where this solution differs from another solution. A witness
// of a kept clue is a grid that contradicts that clue and no other, and its "agreement" is the set
// of cells where it matches this solution. The added cells must meet three conditions. They hit
// every difference, so the puzzle is unique. Each is the only one to hit some difference, so the
// added clues are needed. And for each kept clue they all lie within one agreement, so that clue
// keeps a witness and stays needed.
//
// An agreement is of use only if it hits every difference itself. Few do, so most solutions are
// rejected after the first few kept clues, before any set of cells is tried.
#pragma once

#include "base/bits.hpp"
#include "base/buffer.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/grid.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "near/grid_list.hpp"
#include "simd/lanes.hpp"

namespace cluehunt::VARIANT {

// The search for one solution at a time. Call `reset`, `add_witnesses` for each kept clue, and
// then `each`.
class Completions {
 public:
  // Starts on `solutions[index]`. Only its cells in `alive` may be added as clues.
  void reset(const GridList& solutions, u32 index, Cells alive) {
    solution_ = solutions[index];
    alive_ = alive;
    differences_.clear();
    agreements_.clear();
    ends_.clear();
    others_.reserve(solutions.size() / kLanes + 1);
    groups_ = 0;
    solutions.each_difference(solution_, [&](const CellLanes& cells, u32 lanes) {
      others_[groups_++] = {cells, lanes};
      return true;
    });
    others_[index / kLanes].lanes ^= 1 << index % kLanes;
  }

  const Grid& solution() const { return solution_; }

  // Records the useful agreements of one kept clue's `witnesses`, and narrows `alive_` to the cells
  // that they cover. Returns false if there are none, so that no completion can keep the clue
  // needed.
  bool add_witnesses(const GridList& witnesses) {
    const u32 begin = agreements_.size();
    Cells possible = Cells::none();
    bool is_safe = false;  // Whether the clue is needed whatever is added.
    witnesses.each_difference(solution_, [&](const CellLanes& differing, u32 lanes) {
      const CellLanes agreeing{alive_.low & ~differing.low, alive_.high & ~differing.high};
      for (Cells difference : differences_) lanes &= ~agreeing.missing(difference);
      while (lanes && !is_safe) {
        const Cells agreement = agreeing[lowest_bit(lanes)];
        lanes &= lanes - 1;
        if (Cells missed; misses_one(agreement, missed)) {
          differences_.push_back(missed);
          lanes &= ~agreeing.missing(missed);
        } else {
          agreements_.push_back(agreement);
          possible |= agreement;
          is_safe = agreement == alive_;
        }
      }
      return !is_safe;
    });
    if (is_safe) {
      agreements_.resize(begin);
      return true;
    }
    alive_ = possible;
    ends_.push_back(agreements_.size());
    return agreements_.size() > begin;
  }

  // Calls `take(cells)` once for each set of at most `most` cells that completes a minimal puzzle,
  // as far as the kept clues given to `add_witnesses` are concerned.
  template <class Take>
  void each(int most, WorkCounter& work, Take&& take) {
    list_differences();
    extend(Cells::none(), alive_, most, 0, 0, work, take);
  }

 private:
  // The cells where `solution_` differs from each of a group of `kLanes` solutions. `lanes` is a
  // mask of the lanes that hold a solution other than `solution_` itself.
  struct Others {
    CellLanes cells;
    u32 lanes;
  };

  // Says whether some other solution matches `solution_` in all of `cells`. If so, `missed` is set
  // to the cells where the two solutions differ.
  bool misses_one(Cells cells, Cells& missed) const {
    for (const Others& others : std::span(others_.data(), groups_)) {
      if (const u32 lanes = others.cells.missing(cells) & others.lanes) {
        missed = others.cells[lowest_bit(lanes)];
        return true;
      }
    }
    return false;
  }

  // Fills `differences_` with the sets of alive cells where `solution_` differs from each other
  // solution. A set that contains another is left out, because whatever hits the smaller set hits
  // the larger too.
  void list_differences() {
    differences_.clear();
    for (const Others& others : std::span(others_.data(), groups_)) {
      for (u32 lanes = others.lanes; lanes; lanes &= lanes - 1) {
        const Cells cells = others.cells[lowest_bit(lanes)] & alive_;
        const auto is_inside = [&](Cells known) { return known.within(cells); };
        if (std::ranges::any_of(differences_, is_inside)) continue;
        std::erase_if(differences_, [&](Cells known) { return cells.within(known); });
        differences_.push_back(cells);
      }
    }
  }

  // Extends `added` by up to `most` of the `allowed` cells, and calls `take` for each completion.
  // It branches on the difference that `added` has not hit and that has the fewest allowed cells.
  // If only one more cell may be added, that cell must lie in every difference that is not yet hit.
  //
  // The agreements that contain `added` are at the end of `agreements_`, from index `begin` on, in
  // one list for each kept clue that could become spare. The end positions of those lists are in
  // `ends_`, from `first_end` on.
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

  // Appends a copy of the current lists of agreements, keeping only the agreements that contain
  // `cell`. The current lists start at `agreements_[at]`, and their ends at `ends_[first_end]`.
  // Narrows `possible` to the cells that lie in some agreement of every new list. Returns false if
  // a new list is empty.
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

  Grid solution_;
  Cells alive_{};
  Buffer<Others> others_;
  u32 groups_ = 0;
  // Sets of cells where `solution_` differs from another solution. Until `each` lists them in full,
  // this is a cache of the sets that some agreement failed to hit, since the next agreement is
  // likely to miss them too.
  std::vector<Cells> differences_;
  std::vector<Cells> agreements_;
  std::vector<u32> ends_;
};

}  // namespace cluehunt::VARIANT
