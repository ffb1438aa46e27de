// The results of a move, and the limit on how many may be kept. A move is a search that leads from
// one puzzle to others, such as deleting two clues and adding one.
//
// One input puzzle can have more results than fit in memory. The move then drops all of that
// puzzle's results and reports it as unfinished, so that a partial list is never mistaken for a
// complete one.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt {

// The results of a move on a batch of input puzzles. `sources[i]` is the index in the batch of the
// puzzle that `puzzles[i]` came from.
struct Finds {
  std::vector<Puzzle> puzzles;
  std::vector<u32> sources;
  std::vector<u32> unfinished;  // Inputs that exceeded a limit. Their results are left out.

  void add(const Puzzle& puzzle, u32 source) {
    puzzles.push_back(puzzle);
    sources.push_back(source);
  }

  // Marks `source` as unfinished, and drops the results that it has given so far. Those results
  // must be the last in the list.
  void give_up(u32 source) {
    while (!sources.empty() && sources.back() == source) {
      sources.pop_back();
      puzzles.pop_back();
    }
    unfinished.push_back(source);
  }
};

// The bytes budgeted for each result, which cover the kernel's growing list and the copy in Python.
// Dividing a memory limit by this number gives a limit on the number of results.
inline constexpr u64 kBytesPerResult = 400;

// Thrown when the results exceed the memory limit.
struct TooManyResults {};

// Counts the results of all the threads that share a search, in one atomic counter, so that every
// thread stops once the total exceeds `limit`.
class ResultCount {
 public:
  ResultCount(std::atomic<u64>& count, u64 limit) : count_(count), limit_(limit) {}

  // Counts one result. Throws `TooManyResults` if the total then exceeds the limit.
  void add() {
    if (count_.fetch_add(1, std::memory_order_relaxed) >= limit_) throw TooManyResults{};
  }

 private:
  std::atomic<u64>& count_;
  u64 limit_;
};

}  // namespace cluehunt
