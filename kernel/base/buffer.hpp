// Uninitialised memory for large tables.
//
// The tables are read at random, so they are put on huge pages where the system has them, which
// avoids most TLB misses. The cost is that a buffer of 1 MiB or more is rounded up to a multiple of
// 2 MiB. Such a buffer is mapped straight from the operating system. The heap would hold on to
// freed buffers, with gaps between them, and so take up to twice the memory.
#pragma once

#include "base/library.hpp"
#include "base/pages.hpp"

namespace cluehunt {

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
    const bool is_huge = bytes >= kHugePage / 2;
    const std::size_t alignment = is_huge ? kHugePage : std::size_t(kLine);
    const std::size_t rounded = (bytes + alignment - 1) / alignment * alignment;
    void* items = is_huge ? map_huge_pages(rounded) : operator new(rounded, kLine);
    if (!items) throw std::bad_alloc();
    items_ = {static_cast<T*>(items), Free{is_huge ? rounded : 0}};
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
  static constexpr std::align_val_t kLine{64};

  struct Free {
    std::size_t mapped_bytes;  // The size of the mapping, or 0 if the items are on the heap.
    void operator()(T* items) const {
      mapped_bytes ? unmap_huge_pages(items, mapped_bytes) : operator delete(items, kLine);
    }
  };
  std::unique_ptr<T, Free> items_;
  std::size_t capacity_ = 0;
};

}  // namespace cluehunt
