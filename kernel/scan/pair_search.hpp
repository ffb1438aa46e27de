// Lists the choices of clues in a pass's pair of bands that hit every known unavoidable set inside
// the pair, and hands each choice to `LastBandSearch`.
//
// The search takes a set that is not hit yet, and tries a clue in each of its cells. A cell that
// has been tried is barred from the later branches, so no choice comes twice. The cells that are
// not barred are called live. Once all these sets are hit, the search still adds clues in any live
// cell, because the sets that reach into the last band may need them.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "scan/inner_sets.hpp"
#include "scan/last_band_search.hpp"
#include "scan/pass.hpp"

namespace cluehunt::VARIANT {

// One thread's search of one pass. The sets that it finds in one branch also prune later branches.
class PairSearch {
 public:
  PairSearch(const Pass& pass, LastBandSearch::Take take, WorkCounter& work)
      : pass_(pass), work_(work), inner_(pass), last_(pass, take, work) {}

  // Searches every choice that contains `clues` and has its other clues in the `live` cells.
  void run(u64 clues, u64 live) {
    inner_.tidy();
    last_.tidy();
    int depth = 0;
    for (u64 left = clues; left; left &= left - 1) {
      path_[depth] = lowest_bit(left);
      inner_.unhit.descend(depth++, left & -left);
    }
    extend(depth, clues, live);
  }

 private:
  // A bit that is in no real set. It survives `SetStack::finishers` only if no set is left to hit.
  static constexpr u64 kNoCell = u64{1} << 63;
  static constexpr int kPauseStep = 8;  // What a failed `probe` adds to `pause_`.

  // Searches `clues`, of which there are `depth`, and every way to add clues in the `live` cells.
  void extend(int depth, u64 clues, u64 live) {
    work_.add();
    SetStack& unhit = inner_.unhit;
    const Room& room = pass_.room_after(clues);
    live &= room.cells;
    if (!unhit.size(depth)) complete(depth, depth, clues);
    // Near the leaves, finding the best set to branch on takes more time than it saves.
    const u32 looks = room.clues > 3 ? 64 : 16;
    u64 choices = unhit.size(depth) ? unhit.narrowest(depth, live, room.clues, looks) : live;
    for (; choices; choices &= choices - 1) {
      const u64 clue = choices & -choices;
      path_[depth] = lowest_bit(choices);
      live ^= clue;
      if (room.clues <= 2) {
        finish(depth, clues | clue, clue, live);
      } else {
        unhit.descend(depth, clue);
        extend(depth + 1, clues | clue, live);
      }
    }
  }

  // Does the work of `extend` when at most one more clue may follow, without building another list
  // of unhit sets. `clues` includes the `latest` clue, and `depth` counts the clues before it.
  void finish(int depth, u64 clues, u64 latest, u64 live) {
    live &= pass_.room_after(clues).cells;
    u64 ends = inner_.unhit.finishers(depth, latest, live | kNoCell);
    if (ends & kNoCell) complete(depth, depth + 1, clues);
    for (ends &= live; ends; ends &= ends - 1) {
      path_[depth + 1] = lowest_bit(ends);
      complete(depth, depth + 2, clues | (ends & -ends));
    }
  }

  // Searches the last band for the pair's `clues`, of which there are `depth`. If that or a `probe`
  // reveals a set inside the pair that they miss, it is added to the lists of unhit sets, which
  // have been built as far as depth `listed`.
  void complete(int listed, int depth, u64 clues) {
    work_.add();
    u64 missed = inner_.has_room() && --countdown_ < 0 ? probe(clues) : 0;
    if (!missed) missed = last_.run({path_, std::size_t(depth)}, clues);
    if (missed) inner_.add(listed, missed);
  }

  // Asks the solver for a set inside the pair that `clues` miss, and returns it, or 0 if there is
  // none. A success halves the pause until the next probe, and a failure lengthens it.
  u64 probe(u64 clues) {
    const u64 missed = pass_.missed_set({clues, kOneBand}, work_).pair;
    countdown_ = pause_ = missed ? pause_ / 2 : pause_ + kPauseStep;
    return missed;
  }

  const Pass& pass_;
  WorkCounter& work_;
  InnerSets inner_;
  LastBandSearch last_;
  u8 path_[56];  // The cells of the clues, in the order chosen.
  // The calls of `complete` that are left until the next probe, and the length of the whole pause.
  int countdown_ = 0, pause_ = 0;
};

}  // namespace cluehunt::VARIANT
