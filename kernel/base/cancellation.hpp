// How Ctrl-C, or another thread, stops a long call into the kernel.
//
// Every long loop tells a `WorkCounter` roughly how much work it has done. After every few thousand
// units, the counter polls the cancel token and Python's signals, and throws if the call should
// stop. Between polls, reporting work costs one subtraction and one branch.
#pragma once

#include "base/library.hpp"

namespace cluehunt {

// Thrown out of a call whose `CancelToken` was set. Python sees it as `_kernel.Cancelled`.
struct Cancelled : std::exception {};

// A flag that one thread sets in order to stop every kernel call that was given this token.
struct CancelToken {
  std::atomic<bool> requested{false};
};

// Runs Python's signal handlers, and throws what they raise. python/module.cpp defines it.
void check_signals();

// Counts one thread's work, and now and then checks whether that thread should stop.
class WorkCounter {
 public:
  explicit WorkCounter(const CancelToken* cancel) : cancel_(cancel) {}

  // Reports `units` of work, and throws if the call should stop. One unit stands for up to about a
  // microsecond.
  void add(std::int64_t units = 1) {
    if ((credit_ -= units) < 0) poll();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::int64_t kUnitsPerPoll = 4096;

  [[gnu::noinline]] void poll() {
    credit_ = kUnitsPerPoll;
    if (cancel_ && cancel_->requested.load(std::memory_order_relaxed)) throw Cancelled{};
    // Running the signal handlers needs the GIL, so it is done at most ten times a second.
    if (Clock::now() - checked_ < std::chrono::milliseconds(100)) return;
    check_signals();
    checked_ = Clock::now();
  }

  const CancelToken* cancel_;
  std::int64_t credit_ = kUnitsPerPoll;  // The units left until the next poll.
  Clock::time_point checked_ = Clock::now();
};

}  // namespace cluehunt
