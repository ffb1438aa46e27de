// Uninitialised memory for large tables.
//
// The tables are read at random, so they are put on huge pages where the system has them: that
// saves most misses in the processor's cache of addresses. In return, a buffer of 1 MiB or more is
// rounded up to a multiple of 2 MiB. Those come straight from the system: the heap would keep them
// when they are freed, with gaps between them, and so take up to twice the memory.
#pragma once

#include "base/library.hpp"

namespace cluehunt {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

// Maps whole huge pages, or returns null. It maps one more, and gives back what is out of line.
inline void* map_huge_pages(std::size_t bytes) {
  void* mapped =
      mmap(nullptr, bytes + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const std::size_t before = -reinterpret_cast<std::uintptr_t>(mapped) % kHugePage;
  char* pages = static_cast<char*>(mapped) + before;
  if (before) munmap(mapped, before);
  munmap(pages + bytes, kHugePage - before);
#ifdef MADV_HUGEPAGE
  madvise(pages, bytes, MADV_HUGEPAGE);
#endif
  return pages;
}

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
    const std::size_t alignment = is_huge ? kHugePage : 64;
    const std::size_t rounded = (bytes + alignment - 1) / alignment * alignment;
    void* items = is_huge ? map_huge_pages(rounded) : std::aligned_alloc(alignment, rounded);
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
  struct Free {
    std::size_t mapped_bytes;  // Or 0, if the items are on the heap.
    void operator()(T* items) const {
      mapped_bytes ? void(munmap(items, mapped_bytes)) : std::free(items);
    }
  };
  std::unique_ptr<T, Free> items_;
  std::size_t capacity_ = 0;
};

}  // namespace cluehunt
