#include <atomic>
#include <bit>
#include <deque>
#include <vector>

#include "types/name_table.h"
#include "values/object.h"

struct nr_attribute_table {
  struct Value {
    nr_any value;
    const char* origin;
  };
  using Slots = std::vector<std::atomic<const Value*>>;

  const char* name;
  std::atomic<Slots*> by_type_index{nullptr};
  // Nothing is freed, since readers take no lock.
  std::deque<Slots> generations{};
  std::deque<Value> values{};

  std::atomic<const Value*>& slot(uint32_t index) {
    const Slots* old = by_type_index;
    if (old == nullptr || index >= old->size()) {
      Slots& grown = generations.emplace_back(std::bit_ceil(2 * index + 2));
      for (size_t i = 0; old != nullptr && i < old->size(); ++i) grown[i] = (*old)[i].load();
      by_type_index = &grown;
    }
    return (*by_type_index)[index];
  }
};

using namespace noderef;
using namespace noderef::impl;

nr_error* nr_attribute_table_open(const char* name, nr_attribute_table** out) {
  return guard([&] {
    static constinit NameTable tables;
    need(out, "result pointer");
    const void* table = tables.find(need(name, "table name"));
    if (table == nullptr) {
      const RegistryLock lock;
      NameEntry& entry = tables.open(name);
      if (entry.value == nullptr) entry.value = new nr_attribute_table{entry.name.c_str()};
      table = entry.value;
    }
    *out = static_cast<nr_attribute_table*>(const_cast<void*>(table));
  });
}

nr_error* nr_attribute_set(nr_attribute_table* table, const nr_type* type, nr_any value,
                           bool replace) {
  return guard([&] {
    need_value(value);
    const RegistryLock lock;
    const uint32_t index = need(type, "type")->index;
    const nr_attribute_table::Value* old = need(table, "table")->slot(index);
    if (old != nullptr && !replace) {
      fail(NR_ERROR_CONFLICT, "the attribute {} of {} is set by both {} and {}",
           in_quotes(table->name), type->key, origin_text(old->origin),
           origin_text(current_origin()));
    }
    on_rollback([table, index, old] { table->slot(index) = old; });
    table->values.push_back({make_immortal(value), current_origin()});
    table->slot(index) = &table->values.back();
  });
}

const nr_any* nr_attribute_get(const nr_attribute_table* table, const nr_type* type) {
  const auto* slots =
      table != nullptr ? table->by_type_index.load(std::memory_order_acquire) : nullptr;
  for (; slots != nullptr && type != nullptr; type = type->parent) {
    if (type->index >= slots->size()) continue;
    if (const auto* found = (*slots)[type->index].load(std::memory_order_acquire))
      return &found->value;
  }
  return nullptr;
}
