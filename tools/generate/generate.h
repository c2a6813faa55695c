// Generators turn a selection of the registry into the text of one file.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "noderef/c_api.h"

namespace noderef::generate {

using Types = std::vector<const nr_type*>;

// A function's own name need not be the one that it is registered under.
struct NamedFunction {
  std::string name;
  const nr_function* function;
};

struct Request {
  // What the user selected, in parents_first order, and never a built-in type. A parent or a
  // field's type may be missing: see closure().
  Types types;
  std::vector<NamedFunction> functions;  // Sorted by name.
  std::string package;                   // As typed after --package, or "".
};

// A generator reports failure by throwing noderef::Error. The same request gives the same text.
struct Language {
  const char* name;
  std::string (*generate)(const Request& request);
};

std::span<const Language> languages();

std::string go(const Request& request);
std::string markdown(const Request& request);
std::string python(const Request& request);
std::string rust(const Request& request);

// Types.

// Object, Node, Array and the other types of the runtime itself.
inline bool is_built_in(const nr_type* type) { return type->index <= NR_INDEX_NODE; }

// The fields that a type does not inherit.
std::span<const nr_field* const> own_fields(const nr_type* type);

// Sorted by key, except that a type comes after its ancestors. Drops repeats and built-in types.
Types parents_first(Types types);

// The registered type that an object spec names, or null for any other spec or an unknown key.
const nr_type* type_named_by(const nr_spec* spec);

// The request's types, with their ancestors and every registered type that a field, parameter or
// result names, and so on, in parents_first order.
Types closure(const Request& request);

// One spec for each enum that these types and functions name, sorted by key. It may be nullable.
// Throws if two enums have one key and different members.
std::vector<const nr_spec*> enums_of(const Types& types,
                                     const std::vector<NamedFunction>& functions = {});

// Names.

using Words = std::vector<std::string>;

// Splits at punctuation and at changes of case, and keeps the case and non-ASCII letters:
// "relay.attrs.Conv2DAttrs" gives relay, attrs, Conv2D, Attrs; "ir.IRModule" gives ir, IR, Module.
Words words_of(std::string_view name);

std::string pascal_case(const Words& words);       // Conv2DAttrs, IRModule, OutDtype
std::string snake_case(const Words& words);        // conv2d_attrs, ir_module
std::string upper_snake_case(const Words& words);  // CONV2D_ATTRS

// For each dotted key, its fewest last parts that no other key ends in, so that "relay.Var",
// "tir.Var" and "tir.Add" give "relay.Var", "tir.Var" and "Add".
std::vector<std::string> shortest_suffixes(const std::vector<std::string>& keys);

// The identifiers of one scope of a generated file.
class Scope {
 public:
  Scope() = default;
  Scope(std::initializer_list<std::string_view> reserved) {
    for (const std::string_view name : reserved) reserve(name);
  }

  void reserve(std::string_view name) { taken_.emplace(name); }

  // Takes `wanted` if it is free, else the first free one of `wanted_`, `wanted_2`, `wanted_3`...
  std::string claim(const std::string& wanted);

 private:
  std::set<std::string> taken_;
};

// Text.

// Doc text as lines of at most `width` bytes, where its words allow. Line breaks are kept. Other
// control characters, and invisible ones that end a line or reorder text, become spaces.
std::vector<std::string> wrap(std::string_view text, size_t width);

// The same as line comments: each line starts with `prefix`, such as "    /// ", counts it in its
// width, and ends in a newline. Empty text gives "". The text may still hold quotes, backslashes
// and "*/", so a block comment or a docstring needs escaping of its own.
std::string comment(std::string_view text, std::string_view prefix, size_t width = 100);

}  // namespace noderef::generate
