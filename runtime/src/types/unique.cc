#include "types/unique.h"

#include <pthread.h>

#include <array>
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#include "structure/equal.h"
#include "structure/hash.h"

namespace noderef::impl {
namespace {

// Most uniqued nodes hold only scalars and strings, and need no walk to hash or compare.
bool is_flat(const Type& type) { return type.children.empty() && !type.is(NR_TYPE_VARIABLE); }

// Nodes that differ only in ignored fields are distinct here, so those must spread them too.
[[gnu::always_inline]] inline uint64_t table_hash(const nr_object* node) {
  const Type& type = type_of(node);
  uint64_t hash = is_flat(type) ? hash_flat_fields(type.key_hash, node, type.compared)
                                : hash_value(nr_any_object(node), 0);
  hash = hash_flat_fields(hash, node, type.ignored);
  for (const Slot& slot : type.ignored.children) hash = mix(hash, hash_value(slot.value(node), 0));
  return hash;
}

[[gnu::always_inline]] inline bool same_value(const nr_object* a, const nr_object* b) {
  const Type& type = type_of(b);
  if (!is_flat(type) || nr_type_index(a) != type.index) {
    return objects_equal(a, b, NR_EXACT | kNoRenaming);
  }
  return same_flat_fields(a, b, type.compared) && same_flat_fields(a, b, type.ignored);
}

// A shard is held for nanoseconds, and this unlocks with a plain store where a mutex needs a second
// atomic exchange. A waiter soon sleeps, so that a holder that lost its core gets it back.
class SpinLock {
 public:
  void lock() {
    if (held_.exchange(true, std::memory_order_acquire)) [[unlikely]] {
      wait_and_lock();
    }
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  [[gnu::noinline]] void wait_and_lock() {
    constexpr int kSpins = 1000;
    do {
      for (int spins = 0; held_.load(std::memory_order_relaxed); ++spins) {
        if (spins >= kSpins) std::this_thread::sleep_for(std::chrono::microseconds(20));
      }
    } while (held_.exchange(true, std::memory_order_acquire));
  }

  std::atomic<bool> held_{false};
};

// A node whose count has reached zero is being freed, and must not be handed out.
bool retain_if_alive(const nr_object* node) {
  auto* count = const_cast<uint32_t*>(&node->count);
  uint32_t seen = __atomic_load_n(count, __ATOMIC_RELAXED);
  while (seen != 0 && seen < NR_IMMORTAL &&
         !__atomic_compare_exchange_n(count, &seen, seen + 1, true, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED)) {
  }
  return seen != 0;
}

// Linear probing. No foreign code runs under the lock, and nothing is released under it.
class alignas(64) Shard {
 public:
  SpinLock mutex;

  [[gnu::always_inline]] Object find(const nr_object* candidate, uint64_t hash) const {
    for (size_t at = hash; size_ != 0 && slot(at).node != nullptr; ++at) {
      const Entry& entry = slot(at);
      if (entry.hash == hash && same_value(entry.node, candidate) && retain_if_alive(entry.node)) {
        return {adopt, entry.node};
      }
    }
    return nullptr;
  }

  void add(const nr_object* node, uint64_t hash) {
    if (size_ >= capacity_ / 2 && !resize(std::max<size_t>(2 * capacity_, kSmallest))) {
      throw std::bad_alloc();
    }
    place({node, hash});
    ++size_;
  }

  void remove(const nr_object* node, uint64_t hash) {
    if (size_ == 0) return;
    size_t gap = hash;
    while (slot(gap).node != nullptr && slot(gap).node != node) ++gap;
    if (slot(gap).node == nullptr) return;
    // Moves back each later entry whose probe passed through the gap.
    for (size_t at = gap + 1; slot(at).node != nullptr; ++at) {
      if (((at - slot(at).hash) & (capacity_ - 1)) >= at - gap)
        slot(std::exchange(gap, at)) = slot(at);
    }
    slot(gap) = {};
    if (--size_ < capacity_ / 8 && capacity_ > kSmallest) resize(capacity_ / 2);
  }

 private:
  static constexpr size_t kSmallest = 16;

  struct Entry {
    const nr_object* node;
    uint64_t hash;
  };

  Entry& slot(size_t at) const { return entries_[at & (capacity_ - 1)]; }

  void place(Entry entry) {
    size_t at = entry.hash;
    while (slot(at).node != nullptr) ++at;
    slot(at) = entry;
  }

  bool resize(size_t capacity) {
    auto* fresh = new (std::nothrow) Entry[capacity]{};
    if (fresh == nullptr) return false;
    const std::span old(std::exchange(entries_, fresh), std::exchange(capacity_, capacity));
    for (const Entry& entry : old) {
      if (entry.node != nullptr) place(entry);
    }
    delete[] old.data();
    return true;
  }

  Entry* entries_ = nullptr;  // Outlives static destructors, which may still release nodes.
  size_t capacity_ = 0;
  size_t size_ = 0;
};

constinit std::array<Shard, 32> shards;

Shard& shard_for(uint64_t hash) { return shards[hash >> 59U]; }

[[gnu::constructor(102)]] void survive_fork() {
  const auto lock = [] {
    for (Shard& shard : shards) shard.mutex.lock();
  };
  const auto unlock = [] {
    for (Shard& shard : shards) shard.mutex.unlock();
  };
  pthread_atfork(lock, unlock, unlock);
}

}  // namespace

Object find_unique(const nr_object* candidate) {
  const uint64_t hash = table_hash(candidate);
  Shard& shard = shard_for(hash);
  const std::lock_guard lock(shard.mutex);
  return shard.find(candidate, hash);
}

Object add_unique(Object candidate) {
  const uint64_t hash = table_hash(candidate.raw());
  Shard& shard = shard_for(hash);
  const std::lock_guard lock(shard.mutex);
  if (Object existing = shard.find(candidate.raw(), hash)) return existing;
  shard.add(candidate.raw(), hash);
  const_cast<nr_object*>(candidate.raw())->tag |= NR_IS_UNIQUED;
  return candidate;
}

void forget_unique(const nr_object* node) noexcept {
  // Every hash that this reads was cached when the node was added, so it cannot fail.
  const uint64_t hash = table_hash(node);
  Shard& shard = shard_for(hash);
  const std::lock_guard lock(shard.mutex);
  shard.remove(node, hash);
}

}  // namespace noderef::impl
