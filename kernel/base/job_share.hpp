// Sharing jobs between threads.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt {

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
