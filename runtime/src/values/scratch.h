// Large blocks from malloc, for the stacks, tables and texts of whole-graph work.
#pragma once

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <new>

namespace noderef::impl {

// Faulting a large block in small pages costs more than the work that is done in it. The advice
// covers the block's whole mapping, which realloc could no longer move if it were split.
inline void prefer_huge_pages(void* block, size_t size) {
  constexpr size_t kWorthIt = 4U << 20U;
  if (size < kWorthIt) return;
  const auto start = reinterpret_cast<uintptr_t>(block);
  const uintptr_t into_page = start % getpagesize();
  madvise(reinterpret_cast<void*>(start - into_page), into_page + malloc_usable_size(block),
          MADV_HUGEPAGE);
}

// realloc, which throws and leaves the block as it was if it fails.
inline void* resize_block(void* block, size_t size) {
  void* resized = std::realloc(block, size);
  if (resized == nullptr) throw std::bad_alloc();
  prefer_huge_pages(resized, size);
  return resized;
}

}  // namespace noderef::impl
