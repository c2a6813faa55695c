#include "types/name_table.h"

#include <pthread.h>

#include <iterator>
#include <memory>
#include <utility>

#include "values/errors.h"

namespace noderef::impl {
namespace {

constinit std::mutex registry_mutex;

// Counted here and not in a recursive mutex, which a forked child could not unlock.
constinit thread_local uint32_t lock_depth = 0;

void lock() {
  if (lock_depth++ == 0) registry_mutex.lock();
}

void unlock() {
  if (--lock_depth == 0) registry_mutex.unlock();
}

[[gnu::constructor(103)]] void survive_fork() { pthread_atfork(lock, unlock, unlock); }

struct Transaction {
  const char* origin;
  std::vector<NameEntry*> staged;
  std::vector<std::function<void()>> undo;
};

// Per thread, so that a thread may ask for its origin without the lock.
constinit thread_local Transaction* innermost = nullptr;
constinit NameTable origins;

}  // namespace

RegistryLock::RegistryLock() { lock(); }

RegistryLock::~RegistryLock() { unlock(); }

const void* NameTable::find_staged(const NameEntry& entry) {
  const RegistryLock lock;
  return entry.current();
}

void NameTable::place(const Slots& slots, NameEntry* entry) {
  size_t at = entry->hash;
  while (slots.entries[at & slots.mask].load() != nullptr) ++at;
  slots.entries[at & slots.mask].store(entry, std::memory_order_release);
}

NameEntry& NameTable::open(std::string_view name) {
  if (NameEntry* entry = entry_for(name)) return *entry;
  const Slots* slots = slots_.load();
  const size_t capacity = slots != nullptr ? slots->mask + 1 : 0;
  if (size_ >= capacity / 3) {
    const size_t larger = capacity != 0 ? capacity * 4 : 64;
    auto entries = std::make_unique<std::atomic<NameEntry*>[]>(larger);
    auto* grown = new Slots{larger - 1, nullptr, slots};
    grown->entries = entries.release();
    for (size_t i = 0; i < capacity; ++i) {
      if (NameEntry* entry = slots->entries[i].load()) place(*grown, entry);
    }
    slots_.store(slots = grown, std::memory_order_release);
  }
  auto* entry = new NameEntry{std::string(name), hash_bytes(name)};
  place(*slots, entry);
  ++size_;
  return *entry;
}

std::vector<const char*> NameTable::names() const {
  std::vector<const char*> names;
  const Slots* slots = slots_.load();
  for (size_t i = 0; slots != nullptr && i <= slots->mask; ++i) {
    const NameEntry* entry = slots->entries[i].load();
    if (entry != nullptr && entry->current() != nullptr) names.push_back(entry->name.c_str());
  }
  return names;
}

void publish(NameEntry& entry, const void* value) {
  if (innermost == nullptr) {
    entry.value.store(value, std::memory_order_release);
  } else {
    on_rollback([&entry, staged = entry.staged, origin = entry.origin] {
      entry.staged = staged;
      entry.origin = origin;
    });
    innermost->staged.push_back(&entry);
    entry.staged = value;
  }
  entry.origin = current_origin();
}

void on_rollback(std::function<void()> undo) {
  if (innermost != nullptr) innermost->undo.push_back(std::move(undo));
}

const char* current_origin() { return innermost != nullptr ? innermost->origin : ""; }

std::string_view origin_text(const char* origin) {
  return *origin != '\0' ? origin : "the program";
}

void register_together(std::string_view origin, Nesting nesting,
                       const std::function<void()>& body) {
  const RegistryLock lock;
  Transaction transaction{origins.open(origin).name.c_str(), {}, {}};
  Transaction* outer = std::exchange(innermost, &transaction);
  try {
    body();
    if (nesting == Nesting::kJoinsOuter && outer != nullptr) {
      outer->staged.reserve(outer->staged.size() + transaction.staged.size());
      outer->undo.reserve(outer->undo.size() + transaction.undo.size());
      outer->staged.insert(outer->staged.end(), transaction.staged.begin(),
                           transaction.staged.end());
      std::move(transaction.undo.begin(), transaction.undo.end(), std::back_inserter(outer->undo));
      transaction.staged.clear();
    }
  } catch (...) {
    innermost = outer;
    for (size_t i = transaction.undo.size(); i-- > 0;) transaction.undo[i]();
    throw;
  }
  innermost = outer;
  for (NameEntry* entry : transaction.staged) {
    entry->value.store(entry->current(), std::memory_order_release);
    entry->staged = nullptr;
  }
}

}  // namespace noderef::impl

nr_error* nr_register_together(const char* origin, nr_error* (*body)(void* context),
                               void* context) {
  using namespace noderef;
  return guard([&] {
    impl::need(body, "body");
    impl::register_together(impl::need(origin, "origin"), impl::Nesting::kStandsAlone,
                            [&] { check(body(context)); });
  });
}
