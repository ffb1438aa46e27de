// Allocates large blocks of memory directly from the operating system, on huge pages if possible,
// and returns them to the system as soon as they are freed.
#pragma once

#include "base/library.hpp"

namespace cluehunt {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

#ifdef _WIN32

// Windows allows huge pages only to accounts with a special privilege, so these functions use
// ordinary pages. The Windows heap takes a block this large straight from the system, and returns
// the block when it is freed.
inline void* map_huge_pages(std::size_t bytes) { return _aligned_malloc(bytes, 4096); }
inline void unmap_huge_pages(void* pages, std::size_t) { _aligned_free(pages); }

#else

// Maps `bytes` of memory, a multiple of `kHugePage`, starting on a huge page boundary. Returns null
// on failure. To get that alignment, it maps one extra huge page and unmaps the excess at both
// ends.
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
