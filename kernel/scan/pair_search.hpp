// Lists the choices of clues in a pass's pair that hit every known set inside it.
//
// It takes a set that is not hit yet, and tries a clue in each of its cells. A cell that has been
// tried is dead to the later tries, so no choice comes twice. Once all the sets are hit, any live
// cell may be added, since the last band may need its help.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "scan/inner_sets.hpp"
#include "scan/last_band_search.hpp"
#include "scan/pass.hpp"

namespace cluehunt::VARIANT {

// One thread's search of one pass. What it learns in one branch serves it in the later ones.
class PairSearch {
 public:
  PairSearch(const Pass& pass, LastBandSearch::Take take, WorkCounter& work)
      : pass_(pass), work_(work), inner_(pass), last_(pass, take, work) {}

  // Searches every choice that has these clues, and others only in the `live` cells.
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
  static constexpr u64 kNoCell = u64{1} << 63;  // It is in no set, so it "hits" only an empty list.
  static constexpr int kPauseStep = 8;

  void extend(int depth, u64 clues, u64 live) {
    work_.add();
    SetStack& unhit = inner_.unhit;
    const Room& room = pass_.room_after(clues);
    live &= room.cells;
    if (!unhit.size(depth)) complete(depth, depth, clues);
    // Near the leaves, a good choice is worth less than the time to look for it.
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

  // As `extend` after the `latest` clue, when one more at most may follow. It makes no list.
  void finish(int depth, u64 clues, u64 latest, u64 live) {
    live &= pass_.room_after(clues).cells;
    u64 ends = inner_.unhit.finishers(depth, latest, live | kNoCell);
    if (ends & kNoCell) complete(depth, depth + 1, clues);
    for (ends &= live; ends; ends &= ends - 1) {
      path_[depth + 1] = lowest_bit(ends);
      complete(depth, depth + 2, clues | (ends & -ends));
    }
  }

  // Goes on to the last band. The lists of sets hold down to the depth `listed`.
  void complete(int listed, int depth, u64 clues) {
    work_.add();
    u64 missed = inner_.has_room() && --countdown_ < 0 ? probe(clues) : 0;
    if (!missed) missed = last_.run({path_, std::size_t(depth)}, clues);
    if (missed) inner_.add(listed, missed);
  }

  // Asks the solver for a set inside the pair that the clues miss. It asks less often if in vain.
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
  int countdown_ = 0, pause_ = 0;
};

}  // namespace cluehunt::VARIANT
