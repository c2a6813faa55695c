// Declaring a node type in C++, with each field named once:
//
//   struct Let {
//     NR_NODE(Let, "demo.Let", Expr, "Names a value.");
//     Ref<Var> NR_FIELD(var, "The name.", .binds = true) = required;
//     Ref<Expr> NR_FIELD(body, "Where it is used.") = required;
//     int32_t NR_FIELD(uses, "A hint.", .min = 0, .ignored = true) = 1;
//   };
//
// A type may also have these members, which become its hooks:
//
//   void verify() const;                          throws if the fields disagree
//   void print(Form form) const;
//   static Ref<T> coerce(const Any& value);       null to refuse
//   static Ref<T> upgrade(const Ref<Node>& old);
#pragma once

#include <cstddef>
#include <cstring>

#include "noderef/dtype.h"
#include "noderef/function.h"
#include "noderef/map.h"
#include "noderef/print.h"

namespace noderef {

// Options are written in the order of these members.
struct TypeOptions {
  bool abstract = false;
  bool variable = false;
  bool uniqued = false;
  bool scope = false;
  const char* was = nullptr;
  std::initializer_list<const char*> retired = {};
};

struct FieldOptions {
  Any min = nullptr;
  Any max = nullptr;
  std::initializer_list<Any> choices = {};
  uint32_t size = 0;
  uint32_t min_size = 0;
  uint32_t max_size = 0;
  bool ignored = false;
  bool binds = false;
  bool defines = false;
  const char* was = nullptr;
};

// How a field of the kind `pointer` is declared, since NR_FIELD cannot follow a `*`.
using RawPointer = void*;

// The "default" of a field that has none. Leaving it out of `make<T>` does not compile.
inline constexpr struct Required {
} required;

namespace detail {

// A constant in a field's default.
struct Literal {
  constexpr Literal() = default;
  constexpr Literal(std::nullptr_t) {}
  constexpr Literal(Required) : kind(NR_ABSENT) {}
  constexpr Literal(const char* value) : kind(NR_STRING), text(value) {}
  constexpr Literal(bool value) : kind(NR_BOOL), bits(value) {}
  constexpr Literal(DataType value)
      : kind(NR_DTYPE), bits(__builtin_bit_cast(uint32_t, value.raw())) {}
  constexpr Literal(Device value)
      : kind(NR_DEVICE), bits(__builtin_bit_cast(uint64_t, value.raw())) {}
  template <class Number>
    requires(std::is_arithmetic_v<Number> || std::is_enum_v<Number>)
  constexpr Literal(Number value) {
    if constexpr (std::is_floating_point_v<Number>) {
      kind = NR_FLOAT;
      bits = __builtin_bit_cast(uint64_t, static_cast<double>(value));
    } else {
      bits = static_cast<uint64_t>(value);
      kind = std::is_unsigned_v<Number> && bits > INT64_MAX ? NR_UINT : NR_INT;
    }
  }

  Any value() const { return text != nullptr ? Any(text) : Any(adopt, nr_any_of(kind, bits)); }

  nr_any_kind kind = NR_NONE;
  uint64_t bits = 0;
  const char* text = nullptr;
};

// What follows `=` in a field declaration: one constant, or an array's items in braces.
struct Default {
  template <class... Parts>
  constexpr Default(Parts... values) : parts{values...}, count(sizeof...(Parts)) {}

  constexpr bool is(nr_any_kind kind) const { return count == 1 && parts[0].kind == kind; }

  Any value(const nr_spec* spec) const {
    if (is(NR_ABSENT) || is(NR_NONE) || (count == 0 && spec->nullable)) return parts[0].value();
    if (spec->map_key != nullptr && count == 0) return Map<Any, Any>();
    if (spec->item != nullptr || count > 1) {
      std::vector<Any> items;
      for (size_t i = 0; i < count; ++i) items.push_back(parts[i].value());
      return Array<Any>(items);
    }
    return count == 1 ? parts[0].value() : zero(spec);
  }

  static Any zero(const nr_spec* spec) {
    switch (spec->kind) {
      case NR_KIND_BOOL: return false;
      case NR_KIND_DTYPE: return DataType{};
      case NR_KIND_DEVICE: return Device{};
      case NR_KIND_POINTER: return static_cast<void*>(nullptr);
      case NR_KIND_STRING: return String();
      case NR_KIND_OBJECT: return std::strcmp(spec->key, "Bytes") == 0 ? Any(Bytes()) : Any();
      case NR_KIND_ANY: return nullptr;
      default: return 0;
    }
  }

  Literal parts[8];
  size_t count;
};

// Collects a type's descriptor. Templates only feed it, so that a declaration compiles quickly.
class TypeBuilder {
 public:
  void begin(const char* key, const char* doc, const TypeOptions& options) {
    desc.size = sizeof desc;
    desc.key = key;
    desc.doc = doc;
    desc.flags = flag(options.abstract, NR_TYPE_ABSTRACT) |
                 flag(options.variable, NR_TYPE_VARIABLE) | flag(options.uniqued, NR_TYPE_UNIQUED) |
                 flag(options.scope, NR_TYPE_SCOPE);
    desc.was = options.was;
    retired_.assign(options.retired);
  }

  template <class T>
  void field(const char* name, const char* doc, size_t offset, const Default& fallback,
             const FieldOptions& options) {
    static_assert(Boxable<T> && !std::is_same_v<T, std::string>,
                  "a field is a scalar, String, Ref, Array, Map, Optional, Any or other handle");
    add_field(name, doc, offset, Traits<T>::spec(), &declare_types_of<T>, fallback, options);
  }

  const nr_function* keep(Function hook) {
    const nr_function* function = hook.get();
    kept_.emplace_back(std::move(hook));
    return function;
  }

  // The types that the fields name come last, since they may name this one.
  [[gnu::noinline]] const nr_type* finish(const nr_type** cache) {
    desc.fields = fields_.data();
    desc.field_count = fields_.size();
    desc.retired = retired_.data();
    desc.retired_count = retired_.size();
    const nr_type* type = nullptr;
    check(nr_type_register(&desc, &type));
    __atomic_store_n(cache, type, __ATOMIC_RELEASE);
    for (const auto declare : named_types_) declare();
    return type;
  }

  nr_type_desc desc{};

 private:
  static uint32_t flag(bool on, uint32_t bit) { return on ? bit : 0; }

  [[gnu::noinline]] void add_field(const char* name, const char* doc, size_t offset,
                                   const std::string& spec_text, void (*declare)(),
                                   const Default& fallback, const FieldOptions& options) {
    const nr_spec* spec = nullptr;
    check(nr_spec_parse(spec_text.c_str(), &spec));
    named_types_.push_back(declare);
    // A default such as {1, 1} may need the coercion of the type that the field names.
    if (fallback.count != 0 && !fallback.is(NR_ABSENT) && !fallback.is(NR_NONE)) declare();

    nr_field_desc& field = fields_.emplace_back();
    field.size = sizeof field;
    field.name = name;
    field.doc = doc;
    field.spec = spec->text;
    field.offset = static_cast<uint32_t>(offset);
    field.flags = NR_FIELD_HAS_DEFAULT | flag(options.ignored, NR_FIELD_IGNORED) |
                  flag(options.binds, NR_FIELD_BINDS) | flag(options.defines, NR_FIELD_DEFINES);
    field.default_value = kept_.emplace_back(fallback.value(spec)).raw();
    field.min = options.min.raw();
    field.max = options.max.raw();
    if (options.choices.size() != 0) {
      const Any& choices = kept_.emplace_back(Array<Any>(options.choices));
      field.choices = reinterpret_cast<const nr_array*>(choices.raw().as.object);
    }
    field.min_size = options.size != 0 ? options.size : options.min_size;
    field.max_size = options.size != 0 ? options.size : options.max_size;
    field.was = options.was;
  }

  std::vector<nr_field_desc> fields_;
  std::vector<const char*> retired_;
  std::vector<Any> kept_;
  std::vector<void (*)()> named_types_;
};

// Overloads on these count a struct's fields as they are declared.
template <int kValue>
using Index = std::integral_constant<int, kValue>;
template <int kValue>
struct Rank : Rank<kValue - 1> {};
template <>
struct Rank<0> {};
using TopRank = Rank<64>;

template <class T>
void add_hooks(TypeBuilder& builder) {
  // The hooks take any node, since naming T in a signature would register T first.
  const auto self = [](const Node& node) -> const T& { return reinterpret_cast<const T&>(node); };
  if constexpr (requires(const T& node) { node.verify(); }) {
    builder.desc.verify =
        builder.keep(Function::make([self](const Node& node) { self(node).verify(); }));
  }
  if constexpr (requires(const T& node, Form form) { node.print(form); }) {
    builder.desc.print = builder.keep(
        Function::make([self](const Node& node, void* form) { self(node).print(Form(form)); }));
  }
  if constexpr (requires(const Any& value) { T::coerce(value); }) {
    builder.desc.coerce =
        builder.keep(Function::make([](const Any& value) { return Any(T::coerce(value)); }));
  }
  if constexpr (requires(const Ref<Node>& old) { T::upgrade(old); }) {
    builder.desc.upgrade =
        builder.keep(Function::make([](const Ref<Node>& old) { return Any(T::upgrade(old)); }));
  }
}

template <class T>
[[gnu::cold, gnu::noinline]] const nr_type* register_declared_type() {
  static_assert(std::is_aggregate_v<T> && std::is_standard_layout_v<T>,
                "a node type is a plain struct: no base classes, constructors or private fields");
  TypeBuilder builder;
  T::nr_begin(builder);
  builder.desc.parent = type_of<typename T::nr_parent>()->key;
  builder.desc.instance_size = sizeof(T);
  constexpr int kFieldCount = decltype(T::nr_count(TopRank{}))::value;
  if constexpr (kFieldCount != 0) {
    [&]<int... kIndex>(std::integer_sequence<int, kIndex...>) {
      (T::nr_field(Index<kIndex>{}, builder), ...);
    }(std::make_integer_sequence<int, kFieldCount>{});
  }
  add_hooks<T>(builder);
  return builder.finish(&registered_type<T>);
}

[[noreturn, gnu::error("a required field was left out")]] void required_field_left_out();

// The value of a field that `make<Owner>` was not given.
template <class Owner, class T, int kIndex, const Default& kDefault>
[[gnu::always_inline]] inline T initial_value() {
  if constexpr (kDefault.is(NR_ABSENT)) {
    required_field_left_out();
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    static_assert(!kDefault.is(NR_FLOAT) && !kDefault.is(NR_STRING), "the default must be whole");
    return static_cast<T>(kDefault.parts[0].bits);
  } else if constexpr (kDefault.is(NR_NONE)) {
    return nullptr;
  } else {
    const nr_type* type = type_of<Owner>();
    return Traits<T>::read(type->fields[type->parent->field_count + kIndex]->default_value);
  }
}

}  // namespace detail

// Registers types before their first use, so that they can be loaded and found by name.
template <class... Types>
void register_types() {
  (detail::register_declared_type<Types>(), ...);
}

}  // namespace noderef

// The parent is a first member and not a base class, since a base's tail padding would put fields
// where C, Rust and Go do not expect them.
#define NR_NODE(Name, key, Parent, doc, ...)                                     \
  using nr_self = Name;                                                          \
  using nr_parent = Parent;                                                      \
  [[maybe_unused]] static constexpr const char* nr_key = key;                    \
  [[maybe_unused]] static constexpr uint32_t nr_depth = nr_parent::nr_depth + 1; \
  static void nr_begin(::noderef::detail::TypeBuilder& builder) {                \
    builder.begin(key, doc, {__VA_ARGS__});                                      \
  }                                                                              \
  static ::noderef::detail::Index<0> nr_count(::noderef::detail::Rank<0>);       \
  nr_parent super = {}

#define NR_FIELD(name, doc, ...)                                                                   \
  typedef nr_type_of_##name;                                                                       \
  static constexpr int nr_index_of_##name =                                                        \
      decltype(nr_count(::noderef::detail::TopRank{}))::value;                                     \
  static ::noderef::detail::Index<nr_index_of_##name + 1> nr_count(                                \
      ::noderef::detail::Rank<nr_index_of_##name + 1>);                                            \
  static void nr_field(::noderef::detail::Index<nr_index_of_##name>,                               \
                       ::noderef::detail::TypeBuilder& nr_builder) {                               \
    nr_builder.field<nr_type_of_##name>(#name, doc, offsetof(nr_self, name), nr_default_of_##name, \
                                        {__VA_ARGS__});                                            \
  }                                                                                                \
  nr_type_of_##name name =                                                                         \
      ::noderef::detail::initial_value<nr_self, nr_type_of_##name, nr_index_of_##name,             \
                                       nr_default_of_##name>();                                    \
  NR_PER_LIBRARY static constexpr ::noderef::detail::Default nr_default_of_##name
