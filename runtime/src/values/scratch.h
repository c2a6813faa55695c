// Large blocks from malloc, for the stacks, texts and tensors of whole-graph work.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <new>

namespace noderef::impl {

// realloc, which throws and leaves the block as it was if it fails.
inline void* resize_block(void* block, size_t size) {
  void* resized = std::realloc(block, size);
  if (resized == nullptr) throw std::bad_alloc();
  return resized;
}

// For memory that is about to be filled: one call costs less than a fault for each page. Huge pages
// are not asked for, since a virtual machine may take several times longer to supply them.
inline void prefault(const void* start, size_t size) {
  constexpr size_t kWorthIt = 128 * 1024;
  if (size < kWorthIt) return;
  const auto address = reinterpret_cast<uintptr_t>(start);
  const uintptr_t into_page = address % getpagesize();
  madvise(reinterpret_cast<void*>(address - into_page), into_page + size, MADV_POPULATE_WRITE);
}

}  // namespace noderef::impl
