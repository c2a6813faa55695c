#include "types/registry.h"

#include <algorithm>
#include <unordered_map>

#include "functions/function.h"
#include "noderef/compare.h"
#include "noderef/schema_change.h"

namespace noderef::impl {
namespace {

struct Deferral {
  nr_error* (*provide)(void* context, const char* key);
  void* context;
};

// Written under the lock. An index is filled before any object can carry it.
constinit const nr_type* types_by_index[NR_MAX_TYPES] = {};
constinit uint32_t type_count = 0;

constinit NameTable types_by_key;
constinit NameTable types_by_former_key;
constinit NameTable deferred_keys;

// Every type ever installed, by fingerprint: stand-ins, and those of plugins that failed, whose
// code may still hold them when it is loaded again.
std::unordered_multimap<uint64_t, const Type*>& installed_types() {
  static auto* types = new std::unordered_multimap<uint64_t, const Type*>;
  return *types;
}

bool has_same_schema(const Type& known, const Type& offered) {
  if (known.flags != offered.flags || known.key_text != offered.key_text) return false;
  return schema_difference(known, offered, true).empty();
}

// Gives the type an index, unless an identical one has it. Needs the lock.
const Type& install(std::unique_ptr<Type> type) {
  const auto [first, last] = installed_types().equal_range(type->fingerprint);
  for (auto known = first; known != last; ++known) {
    if (has_same_schema(*known->second, *type)) return *known->second;
  }
  if (type_count == NR_MAX_TYPES) fail(NR_ERROR_VALUE, "there are already {} types", NR_MAX_TYPES);
  installed_types().emplace(type->fingerprint, type.get());
  // Nothing fails from here on.
  for (const auto& field : type->field_list.own()) {
    if (!field->is_required()) field->default_value = make_immortal(field->default_value);
    field->owned_default = nullptr;
    make_immortal(field->owned_choices.raw());
  }
  type->index = type_count;
  type->initial_tag |= type->index << 8U;
  type->origin = current_origin();
  std::fill_n(type->ancestors, NR_MAX_TYPE_DEPTH, type.get());
  if (type->parent != nullptr) {
    std::copy_n(type->parent->ancestors, type->depth, type->ancestors);
    type->needs_finishing = internal(type->parent).needs_finishing || type->is(NR_TYPE_UNIQUED);
  }
  types_by_index[type_count++] = type.get();
  return *type.release();
}

void store_hook(const Type& type, nr_hook hook, const nr_function* function) {
  if (function != nullptr) keep_for_ever(function);
  Coercion* old_coercion = type.coercion;
  on_rollback([&type, hook, old = type.hooks[hook].load(), old_coercion] {
    type.hooks[hook] = old;
    type.coercion = old_coercion;
  });
  if (hook == NR_HOOK_COERCE) {
    static const Coercion* newest = nullptr;
    type.coercion = function != nullptr ? new Coercion{function, newest} : nullptr;
    if (function != nullptr) newest = type.coercion;
  }
  type.hooks[hook] = function;
  // Subtypes are installed after their ancestors.
  for (uint32_t i = type.index; hook == NR_HOOK_VERIFY && i < type_count; ++i) {
    if (nr_is_subtype(types_by_index[i], &type)) internal(types_by_index[i]).needs_finishing = true;
  }
}

[[gnu::noinline]] const Type* provide_deferred(std::string_view key) {
  const auto* deferral = static_cast<const Deferral*>(deferred_keys.find(key));
  if (deferral == nullptr) return nullptr;
  const RegistryLock lock;
  // The provider looks its own key up as it registers it.
  static std::vector<const NameEntry*>& providing = *new std::vector<const NameEntry*>;
  const NameEntry& entry = deferred_keys.open(key);
  if (types_by_key.find(key) == nullptr &&
      std::count(providing.begin(), providing.end(), &entry) == 0) {
    providing.push_back(&entry);
    const auto provide = [&] { check(deferral->provide(deferral->context, entry.name.c_str())); };
    // If the deferral itself may yet be rolled back, the type must go with it.
    const Nesting nesting = entry.staged != nullptr ? Nesting::kJoinsOuter : Nesting::kStandsAlone;
    nr_error* error = guard([&] { register_together(entry.origin, nesting, provide); });
    providing.pop_back();
    check(error);
  }
  return static_cast<const Type*>(types_by_key.find(key));
}

std::vector<const char*> all_keys() {
  const RegistryLock lock;
  std::vector<const char*> keys = types_by_key.names();
  const std::vector<const char*> deferred = deferred_keys.names();
  keys.insert(keys.end(), deferred.begin(), deferred.end());
  std::sort(keys.begin(), keys.end(), [](std::string_view a, std::string_view b) { return a < b; });
  return keys;
}

std::unique_ptr<Type> build_described(const nr_type_desc& desc, bool stand_in) {
  need(desc.key, "type key");
  const Type* parent = nullptr;
  try {
    parent = &find_type(desc.parent != nullptr ? desc.parent : "Node");
  } catch (const Error& error) {
    throw error.at("the parent of " + in_quotes(desc.key));
  }
  return build_type(desc, *parent, stand_in);
}

void add_builtin(const char* key, const char* doc) {
  auto type = std::make_unique<Type>();
  type->key = type->key_text.assign(key).c_str();
  type->doc = doc;
  type->fingerprint = type->key_hash = hash_bytes(key);
  type->parent = type_count == NR_INDEX_OBJECT ? nullptr : types_by_index[NR_INDEX_OBJECT];
  type->depth = type->parent == nullptr ? 0 : 1;
  type->instance_size = sizeof(nr_object);
  if (type_count == NR_INDEX_OBJECT || type_count == NR_INDEX_NODE) type->flags = NR_TYPE_ABSTRACT;
  publish(types_by_key.open(key), &install(std::move(type)));
}

// Runs before the constructors of anything that links the library.
[[gnu::constructor(104)]] void add_builtins() {
  const RegistryLock lock;
  add_builtin("Object", "Any value on the heap.");
  add_builtin("String", "UTF-8 text. Specs call it str.");
  add_builtin("Bytes", "Bytes that need not be text.");
  add_builtin("Tensor", "A dense, row-major tensor.");
  add_builtin("Function", "A packed function.");
  add_builtin("Handle", "A counted handle to something mutable.");
  add_builtin("Array", "An immutable sequence.");
  add_builtin("Map", "An immutable mapping that keeps insertion order.");
  add_builtin("Node", "The root of all declared types.");
  register_types<Difference, SchemaChange>();
}

}  // namespace

const Type* lookup_type(std::string_view key) {
  const auto* type = static_cast<const Type*>(types_by_key.find(key));
  return type != nullptr ? type : provide_deferred(key);
}

const Type& find_type(std::string_view key) {
  if (const Type* type = lookup_type(key)) return *type;
  fail(NR_ERROR_KEY, "no type is called {}.{}", in_quotes(key), did_you_mean(key, all_keys()));
}

const Type* lookup_renamed(std::string_view former_key) {
  return static_cast<const Type*>(types_by_former_key.find(former_key));
}

const Type& register_type(const nr_type_desc& desc) {
  // Defaults may run another language's coercion, which must not wait for that language's own
  // lock while this one is held.
  std::unique_ptr<Type> offered = build_described(desc, false);
  require_layout(*offered, desc);
  const std::array hooks = {desc.verify, desc.coerce, desc.print, desc.upgrade};
  for (const nr_function* hook : hooks) {
    if (hook != nullptr) need_function(hook);
  }

  const RegistryLock lock;
  const Type* type = lookup_type(desc.key);
  if (type != nullptr) {
    require_same_schema(*type, *offered, true);
    // The transaction that first staged it may fail, and this one must not depend on that.
    NameEntry& entry = types_by_key.open(desc.key);
    if (entry.staged != nullptr) publish(entry, type);
  } else {
    if (const Type* other = offered->was != nullptr ? lookup_renamed(offered->was) : nullptr) {
      fail(NR_ERROR_CONFLICT, "{} and {} both say that they were {}", other->key, desc.key,
           desc.was);
    }
    type = &install(std::move(offered));
  }
  for (size_t hook = 0; hook < hooks.size(); ++hook) {
    if (hooks[hook] != nullptr && type->hooks[hook] == nullptr) {
      store_hook(*type, static_cast<nr_hook>(hook), hooks[hook]);
    }
  }
  // Last, so that no thread makes a node before the verifier is in place.
  if (types_by_key.find(desc.key) == nullptr) {
    NameEntry& entry = types_by_key.open(desc.key);
    if (type->was != nullptr) publish(types_by_former_key.open(type->was), type);
    publish(entry, type);
  }
  return *type;
}

const Type& intern_stand_in(const nr_type_desc& desc, const Type& parent) {
  std::unique_ptr<Type> type = build_type(desc, parent, true);
  const RegistryLock lock;
  return install(std::move(type));
}

}  // namespace noderef::impl

using namespace noderef::impl;
using noderef::guard;

const nr_type* const* const nr_type_table = types_by_index;

nr_error* nr_type_register(const nr_type_desc* desc, const nr_type** out) {
  return guard([&] {
    const Type& type = register_type(read_descriptor(desc, "type descriptor"));
    if (out != nullptr) *out = &type;
  });
}

nr_error* nr_type_expect(const nr_type_desc* desc, const nr_type** out) {
  return guard([&] {
    const nr_type_desc expected = read_descriptor(desc, "type descriptor");
    const Type& type = find_type(need(expected.key, "type key"));
    require_same_schema(type, *build_described(expected, false), false);
    require_layout(type, expected);
    if (out != nullptr) *out = &type;
  });
}

nr_error* nr_type_defer(const char* const* keys, size_t count,
                        nr_error* (*provide)(void* context, const char* key), void* context) {
  return guard([&] {
    need(provide, "provider");
    const std::span all(need(keys, count, "list of keys"), count);
    const RegistryLock lock;
    for (const char* key : all) {
      const bool deferred = deferred_keys.find(need(key, "type key")) != nullptr;
      if (!is_type_key(key)) fail(NR_ERROR_VALUE, "{} is not a type key", in_quotes(key));
      // Opened now, so that no key is published unless all can be.
      const NameEntry& entry = deferred_keys.open(key);
      if (!deferred) continue;
      fail(NR_ERROR_CONFLICT, "the type {} is provided by both {} and {}", key,
           origin_text(entry.origin), origin_text(current_origin()));
    }
    static auto& deferrals = *new std::vector<std::unique_ptr<Deferral>>;
    deferrals.push_back(std::make_unique<Deferral>(Deferral{provide, context}));
    for (const char* key : all) publish(deferred_keys.open(key), deferrals.back().get());
  });
}

nr_error* nr_type_find(const char* key, const nr_type** out) {
  return guard([&] { *need(out, "result pointer") = &find_type(need(key, "type key")); });
}

nr_error* nr_type_lookup(const char* key, const nr_type** out) {
  return guard([&] { *need(out, "result pointer") = lookup_type(need(key, "type key")); });
}

nr_error* nr_type_keys(nr_array** out) {
  return guard([&] {
    need(out, "result pointer");
    const std::vector<const char*> keys = all_keys();
    *out = sorted_names({keys.begin(), keys.end()});
  });
}

nr_error* nr_type_field(const nr_type* type, const char* name, const nr_field** out) {
  return guard([&] {
    const FieldList& fields = internal(need(type, "type")).field_list;
    const Field* field = fields.find(need(name, "field name"));
    if (field == nullptr) fields.fail_unknown(name, type->key, "field");
    *need(out, "result pointer") = field;
  });
}

nr_error* nr_type_set_hook(const nr_type* type, nr_hook hook, const nr_function* function) {
  return guard([&] {
    if (static_cast<unsigned>(hook) >= NR_HOOK_COUNT) {
      fail(NR_ERROR_VALUE, "{} is not an nr_hook", static_cast<int>(hook));
    }
    if (need(type, "type")->index <= NR_INDEX_NODE) {
      fail(NR_ERROR_TYPE, "{} is built in and takes no hooks", type->key);
    }
    if (function != nullptr) need_function(function);
    const RegistryLock lock;
    store_hook(internal(type), hook, function);
  });
}

const nr_function* nr_type_hook(const nr_type* type, nr_hook hook) {
  if (type == nullptr || static_cast<unsigned>(hook) >= NR_HOOK_COUNT) return nullptr;
  return internal(type).hooks[hook].load(std::memory_order_acquire);
}
