// The minimal puzzles at {-minus,+plus} from a parent.
//
// A 39 has 82,251 subsets of 35 clues, and nearly all the work on them is shared. So it is done
// once: one table of the grids that contradict at most minus + 1 clues holds every subset's
// solutions, and every witness that a kept clue is needed. No solver runs after that.
#pragma once

#include "deletions.hpp"

namespace cluehunt::VARIANT {

class Neighbourhood {
 public:
  Neighbourhood(int plus, u64 memory) : plus_(plus), table_(memory) {}

  // `minus` is at most the parent's number of clues.
  void reset(const Puzzle& parent, int minus) {
    parent_ = parent;
    minus_ = minus;
    turn_ = 0;
    table_.reset(parent, minus + 1);
  }

  GridTable& table() { return table_; }

  // Once the table is built. Threads that call this together each get a share of the results.
  std::vector<Puzzle> search(Pulse& pulse) {
    return DeletionWalk(table_, parent_, minus_, plus_, Turns(turn_), pulse).run();
  }

 private:
  Puzzle parent_{};
  int minus_ = 0, plus_;
  GridTable table_;
  std::atomic<u64> turn_ = 0;
};

// Searches each parent in turn, on this thread. One whose table passes `memory` is left unfinished.
inline Finds find_near(Puzzles parents, const u8* minus, int plus, u64 memory, Pulse& pulse) {
  Finds finds;
  Neighbourhood neighbourhood(plus, memory);
  GridTable& table = neighbourhood.table();
  for (u32 source = 0; source < parents.size(); ++source) {
    neighbourhood.reset(parents[source], minus[source]);
    table.list(pulse);
    if (table.too_large()) {
      finds.give_up(source);
      continue;
    }
    table.file(pulse);
    table.unite(pulse);
    for (const Puzzle& puzzle : neighbourhood.search(pulse)) finds.add(puzzle, source);
  }
  return finds;
}

}  // namespace cluehunt::VARIANT
