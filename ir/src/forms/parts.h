// What the files of this folder share.
#pragma once

#include <span>

#include "noderef/ir/base.h"

namespace noderef::ir::forms {

// A form leaves out spans and inferred types. NR_PRINT_PLAIN shows them.
struct Entry {
  const char* key;
  void (*print)(const Object& node, Form form);
};

std::span<const Entry> scalar_forms();
std::span<const Entry> relay_forms();
std::span<const Entry> relax_forms();
std::span<const Entry> tir_forms();

enum Precedence : int32_t { kLoosest, kOr, kAnd, kComparison, kSum, kProduct, kUnary, kAtom };

// The entry of a type that is declared in C++.
template <class T, void (*kPrint)(const T&, Form)>
constexpr Entry typed() {
  return {T::nr_key, [](const Object& node, Form form) {
            kPrint(*reinterpret_cast<const T*>(node.raw()), form);
          }};
}

// Borrows a field.
inline nr_any part(const Object& node, const char* name) {
  nr_any value;
  check(nr_get(node.raw(), name, &value));
  return value;
}

inline bool has(const Object& node, const char* name) { return part(node, name).kind != NR_NONE; }

// The types of TVM's table allow null in every reference. These read it as nothing.
inline Object child(const Object& node, const char* name) {
  const nr_any value = part(node, name);
  return {share, value.kind == NR_OBJECT ? value.as.object : nullptr};
}

inline Array<Any> items(const Object& node, const char* name) {
  const Object array = child(node, name);
  return array ? Array<Any>(share, array.raw()) : Array<Any>();
}

inline std::string text_of(const Object& node, const char* name) {
  const Any value = get(node, name);
  return value.is<String>() ? value.as<String>().str() : std::string();
}

// The nodes of an array field, with its nulls left out.
inline std::vector<Object> nodes(const Object& node, const char* name) {
  std::vector<Object> found;
  for (const Any& item : items(node, name)) {
    if (item.is<Object>()) found.push_back(item.as<Object>());
  }
  return found;
}

// The double with the fewest digits that is the same float32, so that 0.1f reads 0.1.
double shortest_float32(double number);

// "(a, b)", or "(a,)" for one item.
template <class Items>
void tuple(Form form, const Items& fields) {
  form.text("(").list(fields).text(fields.size() == 1 ? ",)" : ")");
}

// " [a=1, b=2]" for a DictAttrs that is neither null nor empty.
void notes(Form form, const Object& attrs);

// "(a, b, c)", with long lists broken into lines. `declare` prints one parameter.
template <class Items, class Declare>
void parameters(Form form, const Items& params, Declare declare) {
  constexpr size_t kPerLine = 3;
  const bool is_long = params.size() > kPerLine;
  form.text("(");
  for (size_t i = 0; i < params.size(); ++i) {
    if (i != 0) form.text(",");
    if (is_long && i % kPerLine == 0) {
      form.line_break(i == 0 ? 1 : 0);
    } else if (i != 0) {
      form.text(" ");
    }
    declare(params[i]);
  }
  if (is_long) form.line_break(-1);
  form.text(")");
}

inline void name(Form form, const Object& owner, const char* sigil, std::string_view hint) {
  form.name(*reinterpret_cast<const Node*>(owner.raw()), sigil, hint);
}

// Each statement on a line of its own.
inline void lines(Form form, const Array<Any>& statements) {
  bool first = true;
  for (const Any& statement : statements) {
    if (!std::exchange(first, false)) form.line_break();
    form.value_in_place(statement);
  }
}

// " {", the body on lines of its own, and "}".
inline Form braces(Form form, const View& body) {
  return form.text(" {").line_break(1).value_in_place(body.raw()).line_break(-1).text("}");
}

// A function's keyword and `name`, which is null outside a module, then its signature and body.
void define_relax_function(Form form, const Object& function, const Object& name);
void define_tir_function(Form form, const Object& function, const Object& name);

inline Form heading(Form form, std::string_view qualifier, const Object& name) {
  form.style(NR_FORM_STATEMENT, kLoosest).text(qualifier);
  return name ? form.text("def ").value(name) : form.text("fn");
}

// Forms that Relay and Relax share, since their fields have the same names.
void print_call(const Object& node, Form form);
void print_constant(const Object& node, Form form);
void print_if(const Object& node, Form form);
void print_tuple(const Object& node, Form form);
void print_tuple_item(const Object& node, Form form);

}  // namespace noderef::ir::forms
