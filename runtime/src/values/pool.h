// Memory for objects: a size-class pool with a heap per thread.
//
// A page holds blocks of one size and belongs to one heap, whose thread takes and returns blocks
// with no atomic operation. Other threads hand blocks back through the heap's `returned` list. The
// heap of a thread that has ended goes to the next new thread.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>

namespace noderef::impl {

// Sanitizers must see every allocation.
#ifdef NR_PLAIN_MALLOC
inline constexpr size_t kLargestPooled = 0;
#else
inline constexpr size_t kLargestPooled = 256;
#endif

namespace pool {

inline constexpr size_t kPageSize = 256 * 1024;
inline constexpr size_t kClassCount = kLargestPooled / 8 + 1;

struct Heap;

struct Block {
  Block* next;
};

struct Page {
  Block* free = nullptr;
  Heap* heap = nullptr;
  uint32_t used = 0;  // One more while the page is current, so that it is never given back then.
  bool full = false;  // In no list. The next block returned to it makes it partial.
  uint32_t block_size = 0;
  uint32_t carved = 0;  // Bytes from the start that have been cut into blocks.
  Page* previous = nullptr;
  Page* next = nullptr;
};

struct Heap {
  Page* current[kClassCount];
  std::atomic<int64_t> live{0};  // Made minus freed by this heap's thread, which alone writes it.
  Page* partial[kClassCount] = {};
  Heap* next = nullptr;
  alignas(64) std::atomic<Block*> returned{nullptr};
  std::atomic<bool> orphaned{false};
};

// Until a thread allocates, this is a shared heap with no free blocks.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local Heap* this_heap;

void* allocate_slowly(size_t size) noexcept;
void deallocate_slowly(void* memory, size_t size) noexcept;
void page_gained_room(Page* page) noexcept;

inline Page* page_of(void* block) {
  return reinterpret_cast<Page*>(reinterpret_cast<uintptr_t>(block) & ~(kPageSize - 1));
}

inline void add_live(Heap* heap, int64_t change) {
  heap->live.store(heap->live.load(std::memory_order_relaxed) + change, std::memory_order_relaxed);
}

inline void return_block(Page* page, void* memory) {
  page->free = new (memory) Block{page->free};
  if (--page->used == 0 || page->full) [[unlikely]] {
    page_gained_room(page);
  }
}

}  // namespace pool

// Memory for one object, aligned to 8 bytes, or null. Past kLargestPooled it comes from malloc.
inline void* try_allocate(size_t size) noexcept {
  if (size <= kLargestPooled) [[likely]] {
    pool::Heap* heap = pool::this_heap;
    pool::Page* page = heap->current[(size + 7) / 8];
    if (pool::Block* block = page->free) [[likely]] {
      page->free = block->next;
      ++page->used;
      pool::add_live(heap, 1);
      return block;
    }
  }
  return pool::allocate_slowly(size);
}

inline void* allocate(size_t size) {
  void* memory = try_allocate(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

// `size` is the one that it was allocated with.
inline void deallocate(void* memory, size_t size) noexcept {
  pool::Heap* heap = pool::this_heap;
  pool::Page* page = pool::page_of(memory);
  if (size <= kLargestPooled && page->heap == heap) [[likely]] {
    pool::add_live(heap, -1);
    pool::return_block(page, memory);
  } else {
    pool::deallocate_slowly(memory, size);
  }
}

// Corrects the live count for an object that did not come from `allocate`, or will never go back.
void count_live(int64_t change) noexcept;

}  // namespace noderef::impl
