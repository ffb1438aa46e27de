// What a move hands back, and the limit on how much of it may be kept.
//
// One puzzle can have more results than fit in memory. A move then drops all of that puzzle's
// results and reports it as unfinished, so that a part is never taken for the whole.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt {

// The results of a move on a batch. Each has its source: the index of the puzzle that it came from.
struct Finds {
  std::vector<Puzzle> puzzles;
  std::vector<u32> sources;
  std::vector<u32> unfinished;  // Sources that passed a limit. None of their results is listed.

  void add(const Puzzle& puzzle, u32 source) {
    puzzles.push_back(puzzle);
    sources.push_back(source);
  }

  // Marks the latest source as unfinished, and drops the results that it has given so far.
  void give_up(u32 source) {
    while (!sources.empty() && sources.back() == source) {
      sources.pop_back();
      puzzles.pop_back();
    }
    unfinished.push_back(source);
  }
};

// The memory that is allowed for each result: in the kernel's list as it grows, and again in
// Python. It turns a limit in bytes into a number of results.
inline constexpr u64 kBytesPerResult = 400;

// Thrown when the results pass the memory limit.
struct TooManyResults {};

// Counts the results of threads that share a search, and stops each once there are too many.
class ResultCount {
 public:
  ResultCount(std::atomic<u64>& count, u64 limit) : count_(count), limit_(limit) {}

  // Counts one result. Throws `TooManyResults` if that passes the limit.
  void add() {
    if (count_.fetch_add(1, std::memory_order_relaxed) >= limit_) throw TooManyResults{};
  }

 private:
  std::atomic<u64>& count_;
  u64 limit_;
};

}  // namespace cluehunt
