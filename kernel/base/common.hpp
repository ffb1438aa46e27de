// What every variant shares: the library headers, the types that cross into Python, cancelling.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <random>
#include <span>
#include <stdexcept>
#include <unordered_set>
#include <utility>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace cluehunt {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

// Row by row; 0 is a blank.
using Puzzle = std::array<u8, 81>;
using Puzzles = std::span<const Puzzle>;

// 1 to transpose first; the row, then the column, that each position takes; each digit's new label.
using Transform = std::array<u8, 28>;

// A puzzle with two cells to a byte, the first in the high half.
using Key = std::array<u8, 41>;
using Keys = std::span<const Key>;

// The six orders of three things.
inline constexpr u8 kOrders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                     {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};

// The results of a move, each with the index of the puzzle that it came from.
struct Finds {
  std::vector<Puzzle> puzzles;
  std::vector<u32> sources;
  std::vector<u32> unfinished;  // Sources that passed a limit. None of their results is listed.

  void add(const Puzzle& puzzle, u32 source) {
    puzzles.push_back(puzzle);
    sources.push_back(source);
  }

  void give_up(u32 source) {
    while (!sources.empty() && sources.back() == source) {
      sources.pop_back();
      puzzles.pop_back();
    }
    unfinished.push_back(source);
  }
};

// What a result costs on its way out: in the kernel's list as it grows, and again in Python.
inline constexpr u64 kBytesPerResult = 400;

// Thrown when the results pass the memory limit.
struct TooMany {};

// Counts the results of threads that share a search, and stops each once there are too many.
class ResultCount {
 public:
  ResultCount(std::atomic<u64>& count, u64 limit) : count_(count), limit_(limit) {}

  void add() {
    if (count_.fetch_add(1, std::memory_order_relaxed) >= limit_) throw TooMany{};
  }

 private:
  std::atomic<u64>& count_;
  u64 limit_;
};

struct Cancelled : std::exception {};

// Set from one thread to stop the kernel calls of others.
struct CancelToken {
  std::atomic<bool> requested{false};
};

// Runs Python's signal handlers, and throws what they raise.
void check_signals();

// Long loops beat once a step, which is how Ctrl-C and `CancelToken` reach them.
class Pulse {
 public:
  explicit Pulse(const CancelToken* cancel) : cancel_(cancel) {}

  // One unit of weight is up to about a microsecond of work.
  void beat(std::int64_t weight = 1) {
    if ((credit_ -= weight) < 0) poll();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::int64_t kBeatsPerPoll = 4096;

  [[gnu::noinline]] void poll() {
    credit_ = kBeatsPerPoll;
    if (cancel_ && cancel_->requested.load(std::memory_order_relaxed)) throw Cancelled{};
    // Signals need the GIL, so they are looked at rarely.
    if (Clock::now() - checked_ < std::chrono::milliseconds(100)) return;
    check_signals();
    checked_ = Clock::now();
  }

  const CancelToken* cancel_;
  std::int64_t credit_ = kBeatsPerPoll;
  Clock::time_point checked_ = Clock::now();
};

// Shares a sequence of jobs between threads that all walk it: each job goes to the first one free.
class Turns {
 public:
  explicit Turns(std::atomic<u64>& shared) : shared_(shared), ticket_(shared++) {}

  bool mine() {
    if (ticket_ < seen_) ticket_ = shared_++;
    return ticket_ == seen_++;
  }

 private:
  std::atomic<u64>& shared_;
  u64 ticket_;
  u64 seen_ = 0;
};

}  // namespace cluehunt
