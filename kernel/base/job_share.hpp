// Sharing jobs between threads.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt {

// Shares a sequence of jobs between threads that all walk it: each job goes to the first one free.
class JobShare {
 public:
  explicit JobShare(std::atomic<u64>& tickets) : tickets_(tickets), ticket_(tickets++) {}

  bool claim_next() {
    if (ticket_ < seen_) ticket_ = tickets_++;
    return ticket_ == seen_++;
  }

 private:
  std::atomic<u64>& tickets_;
  u64 ticket_;
  u64 seen_ = 0;
};

}  // namespace cluehunt
