// Tables of names that are read without a lock, and the lock and transactions that write them.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "values/mix.h"

namespace noderef::impl {

// One lock covers every registry. It is recursive, since plugins register while it is held.
class RegistryLock {
 public:
  RegistryLock();
  RegistryLock(const RegistryLock&) = delete;
  RegistryLock& operator=(const RegistryLock&) = delete;
  ~RegistryLock();
};

// An entry lives for ever. Members other than `value` need the lock.
struct NameEntry {
  std::string name;
  uint64_t hash = 0;
  std::atomic<const void*> value{nullptr};
  // Registered by a transaction that is still open, whose thread holds the lock.
  const void* staged = nullptr;
  const char* origin = "";

  const void* current() const { return staged != nullptr ? staged : value.load(); }
};

class NameTable {
 public:
  // What is registered under the name, or null. Only a miss takes the lock.
  const void* find(std::string_view name) const {
    const NameEntry* entry = entry_for(name);
    if (entry == nullptr) return nullptr;
    const void* value = entry->value.load(std::memory_order_acquire);
    return value != nullptr ? value : find_staged(*entry);
  }

  // The rest need the lock.
  NameEntry& open(std::string_view name);
  std::vector<const char*> names() const;

 private:
  struct Slots {
    size_t mask;
    std::atomic<NameEntry*>* entries;
    const Slots* outgrown;  // Never freed, since readers may still be in it.
  };

  static const void* find_staged(const NameEntry& entry);
  static void place(const Slots& slots, NameEntry* entry);

  NameEntry* entry_for(std::string_view name) const {
    const Slots* slots = slots_.load(std::memory_order_acquire);
    if (slots == nullptr) return nullptr;
    const uint64_t hash = hash_bytes(name);
    for (size_t at = hash;; ++at) {
      NameEntry* entry = slots->entries[at & slots->mask].load(std::memory_order_acquire);
      if (entry == nullptr || (entry->hash == hash && entry->name == name)) return entry;
    }
  }

  std::atomic<const Slots*> slots_{nullptr};
  size_t size_ = 0;
};

// These need the lock.

// Gives the entry a value: at once, or when the innermost open transaction succeeds.
void publish(NameEntry& entry, const void* value);

// Runs `undo` if the innermost open transaction fails.
void on_rollback(std::function<void()> undo);

// The origin of the innermost open transaction, or "".
const char* current_origin();

// "plugin demo", or "the program" for no origin.
std::string_view origin_text(const char* origin);

// Whether a transaction that succeeds inside another is final, or falls if that one fails.
enum class Nesting { kStandsAlone, kJoinsOuter };

// Runs `body` as one transaction. Takes the lock itself.
void register_together(std::string_view origin, Nesting nesting, const std::function<void()>& body);

}  // namespace noderef::impl
