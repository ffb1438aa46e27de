// Cancelling.
#pragma once

#include "base/library.hpp"

namespace cluehunt {

struct Cancelled : std::exception {};

// Set from one thread to stop the kernel calls of others.
struct CancelToken {
  std::atomic<bool> requested{false};
};

// Runs Python's signal handlers, and throws what they raise.
void check_signals();

// Long loops beat once a step, which is how Ctrl-C and `CancelToken` reach them.
class WorkCounter {
 public:
  explicit WorkCounter(const CancelToken* cancel) : cancel_(cancel) {}

  // One unit of weight is up to about a microsecond of work.
  void add(std::int64_t units = 1) {
    if ((credit_ -= units) < 0) poll();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::int64_t kUnitsPerPoll = 4096;

  [[gnu::noinline]] void poll() {
    credit_ = kUnitsPerPoll;
    if (cancel_ && cancel_->requested.load(std::memory_order_relaxed)) throw Cancelled{};
    // Signals need the GIL, so they are looked at rarely.
    if (Clock::now() - checked_ < std::chrono::milliseconds(100)) return;
    check_signals();
    checked_ = Clock::now();
  }

  const CancelToken* cancel_;
  std::int64_t credit_ = kUnitsPerPoll;
  Clock::time_point checked_ = Clock::now();
};

}  // namespace cluehunt
