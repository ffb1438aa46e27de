// Uninitialised memory for large tables. They are read at random, so huge pages matter.
#pragma once

#include "base/library.hpp"

namespace cluehunt {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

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
