// Shares the jobs of one search between threads, with no queue.
//
// Every thread iterates over the same sequence of jobs, and skips the jobs that it has not claimed.
// A free thread claims its next job by drawing a ticket, which is a job's number, from a shared
// counter. That costs one atomic addition for each job, and every thread repeats whatever work it
// takes to get from one job to the next.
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
