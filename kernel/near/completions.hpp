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
  // Starts on solution number `index`, of which only the `alive` cells may be added.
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

  // Takes the witnesses of one kept clue. Returns false if no set can keep that clue needed.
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

  // Calls `take(cells)` once for each completion of at most `most` cells.
  template <class Take>
  void each(int most, WorkCounter& work, Take&& take) {
    list_differences();
    extend(Cells::none(), alive_, most, 0, 0, work, take);
  }

 private:
  // The differences from a group of solutions, with a mask of the lanes that hold another one.
  struct Others {
    CellLanes cells;
    u32 lanes;
  };

  // Says whether `cells` miss the difference from some other solution, which is then `missed`.
  bool misses_one(Cells cells, Cells& missed) const {
    for (const Others& others : std::span(others_.data(), groups_)) {
      if (const u32 lanes = others.cells.missing(cells) & others.lanes) {
        missed = others.cells[lowest_bit(lanes)];
        return true;
      }
    }
    return false;
  }

  // Lists the differences that hold no other: whatever hits the smaller hits the larger too.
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

  Grid solution_;
  Cells alive_{};
  Buffer<Others> others_;
  u32 groups_ = 0;
  // Until `each`, these are only the ones that an agreement has missed, as the next likely will.
  std::vector<Cells> differences_;
  std::vector<Cells> agreements_;
  std::vector<u32> ends_;
};

}  // namespace cluehunt::VARIANT
