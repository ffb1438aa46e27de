// Memory that comes straight from the system, and goes straight back to it.
#pragma once

#include "base/library.hpp"

namespace cluehunt {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

#ifdef _WIN32

// Windows keeps huge pages for accounts with a special right, so these are ordinary ones. Its heap
// takes a block of this size from the system, and returns it when it is freed.
inline void* map_huge_pages(std::size_t bytes) { return _aligned_malloc(bytes, 4096); }
inline void unmap_huge_pages(void* pages, std::size_t) { _aligned_free(pages); }

#else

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

inline void unmap_huge_pages(void* pages, std::size_t bytes) { munmap(pages, bytes); }

#endif

}  // namespace cluehunt
