// Shares the jobs of one search between threads, with no queue.
//
// Every thread follows the same sequence of jobs, and skips those that are not its own. A thread
// that is free draws a ticket from a common counter, and the ticket is the number of its next job.
// That costs one atomic addition for each job, and each thread repeats the work between the jobs.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt {

// One thread's share of the jobs. The threads' common counter, `tickets`, must start at 0.
class JobShare {
 public:
  explicit JobShare(std::atomic<u64>& tickets) : tickets_(tickets), ticket_(tickets++) {}

  // Moves on to the next job of the sequence, and says whether this thread is to do it. Every
  // thread must call this once for each job, in the same order.
  bool claim_next() {
    if (ticket_ < seen_) ticket_ = tickets_++;
    return ticket_ == seen_++;
  }

 private:
  std::atomic<u64>& tickets_;
  u64 ticket_;    // The number of the job that this thread drew last.
  u64 seen_ = 0;  // How many jobs this thread has done or skipped.
};

}  // namespace cluehunt
