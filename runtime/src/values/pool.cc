#include "values/pool.h"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "noderef/c/object.h"
#include "values/scratch.h"

namespace noderef::impl {
namespace pool {
namespace {

// Empty pages past this many go back to the system.
constexpr size_t kSparePageLimit = (64U << 20U) / kPageSize;
constexpr uint32_t kFirstBlock = 64;
constexpr uint32_t kCarveBytes = 4096;
static_assert(sizeof(Page) <= kFirstBlock);

constinit Page no_page;

template <size_t... kClass>
constexpr Heap empty_heap(std::index_sequence<kClass...>) {
  return {{(static_cast<void>(kClass), &no_page)...}};
}

constexpr Heap empty_heap() { return empty_heap(std::make_index_sequence<kClassCount>()); }

constinit Heap no_heap = empty_heap();

// Guards the list of heaps, and all of an orphaned heap. Taken before `spare_mutex`.
constinit std::mutex heaps_mutex;
constinit Heap* all_heaps = nullptr;
constinit std::atomic<int64_t> live_without_heap{0};
pthread_key_t thread_exit_key;

constinit std::mutex spare_mutex;
constinit Page* spare_pages = nullptr;
constinit size_t spare_count = 0;

void* map_page(bool will_fill) {
  void* mapped =
      mmap(nullptr, 2 * kPageSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  char* start = static_cast<char*>(mapped);
  char* page = reinterpret_cast<char*>(page_of(start + kPageSize));
  munmap(start, page - start);
  munmap(page + kPageSize, start + kPageSize - page);
  if (will_fill) prefault(page, kPageSize);
  return page;
}

// `busy` says that this size has filled a page already, and will likely fill this one.
Page* take_page(Heap* heap, size_t block_size, bool busy) {
  void* memory = nullptr;
  {
    const std::lock_guard lock(spare_mutex);
    if (spare_pages != nullptr) {
      memory = std::exchange(spare_pages, spare_pages->next);
      --spare_count;
    }
  }
  if (memory == nullptr) memory = map_page(busy);
  if (memory == nullptr) return nullptr;
  return new (memory)
      Page{.heap = heap, .block_size = static_cast<uint32_t>(block_size), .carved = kFirstBlock};
}

void give_back(Page* page) {
  {
    const std::lock_guard lock(spare_mutex);
    if (spare_count < kSparePageLimit) {
      page->next = std::exchange(spare_pages, page);
      ++spare_count;
      return;
    }
  }
  munmap(page, kPageSize);
}

Page*& partial_list(const Page* page) { return page->heap->partial[page->block_size / 8]; }

void link(Page* page) {
  page->previous = nullptr;
  page->next = std::exchange(partial_list(page), page);
  if (page->next != nullptr) page->next->previous = page;
}

void unlink(Page* page) {
  (page->previous != nullptr ? page->previous->next : partial_list(page)) = page->next;
  if (page->next != nullptr) page->next->previous = page->previous;
}

// Cuts a little more of the page into blocks, so that a page costs only what is used of it.
bool carve(Page* page) {
  const uint32_t size = page->block_size;
  const uint32_t count = std::min<uint32_t>(kCarveBytes, kPageSize - page->carved) / size;
  char* first = reinterpret_cast<char*>(page) + page->carved;
  Block* free = page->free;
  for (uint32_t i = count; i-- > 0;) free = new (first + i * size) Block{free};
  page->free = free;
  page->carved += count * size;
  return count != 0;
}

void collect_returned(Heap* heap) {
  if (heap->returned.load() == nullptr) return;
  for (Block* block = heap->returned.exchange(nullptr); block != nullptr;) {
    Block* next = block->next;
    return_block(page_of(block), block);
    block = next;
  }
}

void orphan(void* context) {
  auto* heap = static_cast<Heap*>(context);
  this_heap = &no_heap;
  const std::lock_guard lock(heaps_mutex);
  heap->orphaned = true;
  collect_returned(heap);
  for (Page*& current : heap->current) {
    Page* page = std::exchange(current, &no_page);
    if (page == &no_page) continue;
    if (--page->used == 0) {
      give_back(page);
    } else {
      link(page);
    }
  }
}

Heap* acquire_heap() {
  if (this_heap != &no_heap) return this_heap;
  const std::lock_guard lock(heaps_mutex);
  Heap* heap = all_heaps;
  while (heap != nullptr && !heap->orphaned) heap = heap->next;
  if (heap == nullptr) {
    heap = new (std::nothrow) Heap(empty_heap());
    if (heap == nullptr) return nullptr;
    heap->next = std::exchange(all_heaps, heap);
  }
  heap->orphaned = false;
  pthread_setspecific(thread_exit_key, heap);
  return this_heap = heap;
}

// Leaves the current page of the class with a free block.
bool refill(Heap* heap, size_t size_class) {
  collect_returned(heap);
  Page*& current = heap->current[size_class];
  while (current->free == nullptr && (current == &no_page || !carve(current))) {
    Page* next = heap->partial[size_class];
    if (next != nullptr) {
      unlink(next);
    } else {
      next = take_page(heap, size_class * 8, current != &no_page);
      if (next == nullptr) return false;
    }
    if (current != &no_page) {
      --current->used;
      current->full = true;
    }
    current = next;
    ++current->used;
  }
  return true;
}

// Runs before the library's other constructors, so its fork handlers take their locks last.
[[gnu::constructor(101)]] void start() {
  pthread_key_create(&thread_exit_key, orphan);
  const auto unlock = [] {
    spare_mutex.unlock();
    heaps_mutex.unlock();
  };
  const auto lock = [] {
    heaps_mutex.lock();
    spare_mutex.lock();
  };
  pthread_atfork(lock, unlock, unlock);
}

}  // namespace

constinit thread_local Heap* this_heap = &no_heap;

void* allocate_slowly(size_t size) noexcept {
  if (size > kLargestPooled) {
    void* memory = std::malloc(size);
    if (memory != nullptr) count_live(1);
    return memory;
  }
  Heap* heap = acquire_heap();
  return heap != nullptr && refill(heap, (size + 7) / 8) ? try_allocate(size) : nullptr;
}

void deallocate_slowly(void* memory, size_t size) noexcept {
  count_live(-1);
  if (size > kLargestPooled) {
    std::free(memory);
    return;
  }
  Heap* heap = page_of(memory)->heap;
  auto* block = new (memory) Block{heap->returned.load(std::memory_order_relaxed)};
  while (!heap->returned.compare_exchange_weak(block->next, block)) {
  }
  if (heap->orphaned) {
    const std::lock_guard lock(heaps_mutex);
    if (heap->orphaned) collect_returned(heap);
  }
}

void page_gained_room(Page* page) noexcept {
  if (std::exchange(page->full, false)) link(page);
  if (page->used == 0) {
    unlink(page);
    give_back(page);
  }
}

}  // namespace pool

void count_live(int64_t change) noexcept {
  if (pool::this_heap != &pool::no_heap) {
    pool::add_live(pool::this_heap, change);
  } else {
    pool::live_without_heap.fetch_add(change, std::memory_order_relaxed);
  }
}

}  // namespace noderef::impl

int64_t nr_live_objects() {
  using namespace noderef::impl::pool;
  const std::lock_guard lock(heaps_mutex);
  int64_t total = live_without_heap;
  for (const Heap* heap = all_heaps; heap != nullptr; heap = heap->next) total += heap->live;
  return total;
}
