// Scalar expressions, written as in Python.
#include <fmt/format.h>

#include <charconv>

#include "noderef/ir/type.h"
#include "src/forms/parts.h"

namespace noderef::ir::forms {
namespace {

void print_int(const IntImm& literal, Form form) {
  const DataType dtype = literal.super.dtype;
  form.style(NR_FORM_REPEATABLE);
  if (dtype == dtypes::int32 || dtype == dtypes::int64) {
    form.value(literal.value);
  } else if (dtype == dtypes::boolean) {
    form.value(literal.value != 0);
  } else {
    form.value(dtype).text("(").value(literal.value).text(")");
  }
}

void print_float(const FloatImm& literal, Form form) {
  form.style(NR_FORM_REPEATABLE);
  if (literal.super.dtype == dtypes::float32) {
    form.value(shortest_float32(literal.value));
  } else {
    form.value(literal.super.dtype).text("(").value(literal.value).text(")");
  }
}

void print_var(const tir::Var& var, Form form) {
  form.style(NR_FORM_REPEATABLE).name(var, "", var.name);
}

void print_range(const Range& range, Form form) {
  const IntImm* first = range.min.get_if<IntImm>();
  const IntImm* extent = range.extent.get_if<IntImm>();
  form.style(NR_FORM_REPEATABLE).value(range.min).text(":");
  int64_t end = 0;
  if (first != nullptr && first->value == 0) {
    form.value(range.extent);
  } else if (first != nullptr && extent != nullptr &&
             !__builtin_add_overflow(first->value, extent->value, &end)) {
    form.value(end);
  } else {
    form.text("+").value(range.extent, kAtom);
  }
}

// The right operand binds tighter, since a - (b - c) is not a - b - c. Comparisons do not chain.
void infix(const Object& node, Form form, std::string_view symbol, Precedence precedence) {
  form.style(NR_FORM_REPEATABLE, precedence)
      .value(part(node, "a"), precedence == kComparison ? precedence + 1 : precedence)
      .text(symbol)
      .value(part(node, "b"), precedence + 1);
}

void function(const Object& node, Form form, std::string_view name,
              std::initializer_list<const char*> fields) {
  form.style(NR_FORM_REPEATABLE).text(name);
  const char* lead = "(";
  for (const char* field : fields) form.text(std::exchange(lead, ", ")).value(part(node, field));
  form.text(")");
}

#define NR_INFIX(key, symbol, precedence) \
  {key, [](const Object& node, Form form) { infix(node, form, " " symbol " ", precedence); }}
#define NR_FUNCTION(key, name, ...) \
  {key, [](const Object& node, Form form) { function(node, form, name, {__VA_ARGS__}); }}

constexpr Entry kForms[] = {
    typed<IntImm, print_int>(),
    typed<FloatImm, print_float>(),
    typed<tir::Var, print_var>(),
    typed<tir::SizeVar, +[](const tir::SizeVar& var, Form form) { print_var(var.super, form); }>(),
    typed<Range, print_range>(),
    NR_INFIX("tir.Add", "+", kSum),
    NR_INFIX("tir.Sub", "-", kSum),
    NR_INFIX("tir.Mul", "*", kProduct),
    NR_INFIX("tir.Div", "/", kProduct),
    NR_INFIX("tir.FloorDiv", "//", kProduct),
    NR_INFIX("tir.FloorMod", "%", kProduct),
    NR_INFIX("tir.EQ", "==", kComparison),
    NR_INFIX("tir.NE", "!=", kComparison),
    NR_INFIX("tir.LT", "<", kComparison),
    NR_INFIX("tir.LE", "<=", kComparison),
    NR_INFIX("tir.GT", ">", kComparison),
    NR_INFIX("tir.GE", ">=", kComparison),
    NR_INFIX("tir.And", "and", kAnd),
    NR_INFIX("tir.Or", "or", kOr),
    NR_FUNCTION("tir.Mod", "truncmod", "a", "b"),
    NR_FUNCTION("tir.Min", "min", "a", "b"),
    NR_FUNCTION("tir.Max", "max", "a", "b"),
    NR_FUNCTION("tir.Not", "not", "a"),
    NR_FUNCTION("tir.Cast", "cast", "value", "dtype"),
    NR_FUNCTION("tir.Select", "select", "condition", "true_value", "false_value"),
    NR_FUNCTION("tir.Ramp", "ramp", "base", "stride", "lanes"),
    NR_FUNCTION("tir.Broadcast", "broadcast", "value", "lanes"),
    {"tir.Any", [](const Object&, Form form) { form.style(NR_FORM_REPEATABLE).text("?"); }},
    {"tir.StringImm", [](const Object& node,
                         Form form) { form.style(NR_FORM_REPEATABLE).value(part(node, "value")); }},
    {"tir.Call",
     [](const Object& node, Form form) {
       form.style(NR_FORM_REPEATABLE).value(part(node, "op"), kAtom);
       form.text("(").list(items(node, "args")).text(")");
     }},
};

}  // namespace

double shortest_float32(double number) {
  if (!(std::abs(number) <= std::numeric_limits<float>::max())) return number;
  const auto narrow = static_cast<float>(number);
  if (narrow != number) return number;
  const std::string digits = fmt::format("{}", narrow);
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

std::span<const Entry> scalar_forms() { return kForms; }

}  // namespace noderef::ir::forms
