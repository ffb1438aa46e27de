// Uninitialised memory for large tables.
//
// The tables are read at random, so they are put on huge pages where the system has them: that
// saves most misses in the processor's cache of addresses. In return, a buffer of 1 MiB or more is
// rounded up to a multiple of 2 MiB.
#pragma once

#include "base/library.hpp"

namespace cluehunt {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

// An array that starts on a cache line. Unlike std::vector it never fills, constructs or copies its
// items, so they must be of a plain type.
template <class T>
class Buffer {
 public:
  // Makes room for `count` items. Growing discards the contents.
  void reserve(std::size_t count) {
    if (count <= capacity_) return;
    release();
    const std::size_t bytes = count * sizeof(T);
    const std::size_t alignment = bytes >= kHugePage / 2 ? kHugePage : 64;
    const std::size_t rounded = (bytes + alignment - 1) / alignment * alignment;
    items_.reset(static_cast<T*>(std::aligned_alloc(alignment, rounded)));
    if (!items_) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    if (alignment == kHugePage) madvise(items_.get(), rounded, MADV_HUGEPAGE);
#endif
    capacity_ = rounded / sizeof(T);
  }

  void release() {
    items_.reset();
    capacity_ = 0;
  }

  std::size_t capacity() const { return capacity_; }
  T* data() const { return items_.get(); }
  T& operator[](std::size_t index) const { return items_.get()[index]; }

 private:
  struct Free {
    void operator()(T* items) const { std::free(items); }
  };
  std::unique_ptr<T, Free> items_;
  std::size_t capacity_ = 0;
};

}  // namespace cluehunt
