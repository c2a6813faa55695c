// The text form: %3 = conv2d(%1, %2) {groups = 1} : tensor<?x8x4x4xf32>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "nodes.h"
#include "register.h"

namespace noderef::ops {
namespace {

// Nearly every op of a real program is in this dialect, so the text leaves it out.
constexpr std::string_view kDefaultDialect = "pd_op.";

void print_name(Form form, const String& name) {
  const bool is_plain = !name.empty() && std::ranges::all_of(name.view(), [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.';
  });
  if (is_plain) {
    form.text(name);
  } else {
    form.value(name);
  }
}

// The fewest digits that give the number back in its own width.
template <class Real>
std::string real_text(Real number) {
  std::string text = fmt::format("{}", number);
  if (std::isfinite(number) && text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

void print_integers(Form form, const Array<int64_t>& numbers) {
  form.text("[").list(numbers).text("]");
}

// The parameters of a dialect's type or attribute. Lists of integers are written out here, since
// the printer would give a shared one a name.
template <class T>
void print_parameters(const T& node, Form form, const char* sigil) {
  print_name(form.text(sigil), node.name);
  const char* separator = "<";
  for (const Any& parameter : node.parameters) {
    form.text(std::exchange(separator, ", "));
    if (parameter.is<Array<int64_t>>()) {
      print_integers(form, parameter.as<Array<int64_t>>());
    } else {
      form.value(parameter);
    }
  }
  if (!node.parameters.empty()) form.text(">");
}

void show(const BuiltinType& type, Form form) { form.text(type.name); }
void show(const VectorType& type, Form form) { form.text("vec<").list(type.items).text(">"); }
void show(const DialectType& type, Form form) { print_parameters(type, form, "!"); }

void show(const DenseTensorType& type, Form form) {
  std::string text = "tensor<";
  for (const int64_t size : type.dims) text += size == -1 ? "?x" : std::to_string(size) + "x";
  form.text(text).value(type.element);
  if (type.layout != "NCHW") print_name(form.text(", "), type.layout);
  if (!type.lod.empty()) form.text(", lod = ").value(type.lod);
  if (type.offset != 0) form.text(", offset = ").value(type.offset);
  form.text(">");
}

void show(const StrAttribute& a, Form form) { form.value(a.value); }
void show(const BoolAttribute& a, Form form) { form.text(a.value ? "true" : "false"); }
void show(const FloatAttribute& a, Form form) { form.text(real_text(a.value)); }
void show(const DoubleAttribute& a, Form form) { form.text(real_text(a.value) + ":f64"); }
void show(const Int32Attribute& a, Form form) { form.value(a.value); }
void show(const Int64Attribute& a, Form form) { form.value(a.value).text(":i64"); }
void show(const IndexAttribute& a, Form form) { form.value(a.value).text(":index"); }
void show(const ArrayAttribute& a, Form form) { form.text("[").list(a.value).text("]"); }
void show(const PointerAttribute& a, Form form) { form.value(a.value); }
void show(const TypeAttribute& a, Form form) { form.value(a.value); }
void show(const IntArrayAttribute& a, Form form) { print_integers(form.text("ints"), a.value); }
void show(const DataTypeAttribute& a, Form form) { form.text(a.value.str()); }
void show(const LayoutAttribute& a, Form form) { form.text("layout(").value(a.value).text(")"); }
void show(const TensorNameAttribute& a, Form form) { form.text("@").value(a.value); }
void show(const DialectAttribute& a, Form form) { print_parameters(a, form, "#"); }

void show(const Complex64Attribute& a, Form form) {
  form.text(fmt::format("c64({}, {})", real_text(a.real), real_text(a.imag)));
}

void show(const Complex128Attribute& a, Form form) {
  form.text(fmt::format("c128({}, {})", real_text(a.real), real_text(a.imag)));
}

void show(const PlaceAttribute& place, Form form) {
  static constexpr std::array kKinds{"undefined", "cpu", "gpu", "gpu_pinned", "xpu"};
  const bool is_named = static_cast<size_t>(place.kind) < kKinds.size();
  form.text("place(").text(is_named ? kKinds[place.kind] : std::to_string(place.kind));
  if (place.id != 0 || place.kind > 1) form.text(":").value(place.id);
  if (!place.name.empty()) form.text(", ").value(place.name);
  form.text(")");
}

void show(const Value& value, Form form) { form.name(value, "%", ""); }

void print_attributes(Form form, const Attributes& attributes, const char* lead) {
  for (const auto [key, attribute] : attributes) {
    print_name(form.text(std::exchange(lead, ", ")), key);
    form.text(" = ").value(attribute);
  }
  if (!attributes.empty()) form.text("}");
}

void show(const Operation& op, Form form) {
  if (!op.results.empty()) form.list(op.results).text(" = ");
  const std::string_view name = op.name;
  form.text(name.substr(name.starts_with(kDefaultDialect) ? kDefaultDialect.size() : 0));
  form.text("(").list(op.operands).text(")");
  print_attributes(form, op.attributes, " {");
  const char* separator = " : ";
  for (const Ref<Value>& result : op.results) {
    form.text(std::exchange(separator, ", ")).value(result->type);
  }
  print_attributes(form, op.result_attributes, " with {");
  for (const Ref<Region>& region : op.regions) form.text(" ").value_in_place(region);
}

void show(const Block& block, Form form) {
  const char* separator = "(";
  for (const Ref<Value>& argument : block.arguments) {
    form.text(std::exchange(separator, ", ")).value(argument).text(": ").value(argument->type);
  }
  for (const auto [key, argument] : block.keyword_arguments.value_or({})) {
    print_name(form.text(std::exchange(separator, ", ")), key);
    form.text(" = ").value(argument).text(": ").value(argument->type);
  }
  form.text(*separator == '(' ? "{" : ") {");
  int32_t indent = 1;
  for (const Ref<Operation>& op : block.ops) {
    form.line_break(std::exchange(indent, 0)).value_in_place(op);
  }
  if (!block.ops.empty()) form.line_break(-1);
  form.text("}");
}

void show(const Region& region, Form form) {
  if (region.blocks.empty()) form.text("[]");
  const char* separator = "";
  for (const Ref<Block>& block : region.blocks) {
    form.text(std::exchange(separator, ", ")).value_in_place(block);
  }
}

void show(const Program& program, Form form) {
  print_attributes(form.text("program"), program.attributes, " with {");
  form.text(" ").value_in_place(program.block);
}

template <class T>
nr_error* print_hook(const nr_function*, const nr_any* args, size_t, nr_any*) {
  return guard([&] {
    const Form form(args[1].as.pointer);
    constexpr bool kIsCode = std::is_same_v<T, Block> || std::is_same_v<T, Program>;
    constexpr bool kIsPart = std::is_same_v<T, Operation> || std::is_same_v<T, Region>;
    form.style(kIsCode ? NR_FORM_STATEMENT : kIsPart ? 0 : NR_FORM_REPEATABLE);
    show(*reinterpret_cast<const T*>(args[0].as.object), form);
  });
}

void set_print_hook(const nr_type* type, nr_packed_fn body) {
  std::array<nr_field_desc, 2> params{};
  params[0].size = params[1].size = sizeof(nr_field_desc);
  params[0].name = "node";
  params[0].spec = type->key;
  params[1].name = "form";
  params[1].spec = "pointer";
  nr_function_desc desc{};
  desc.size = sizeof desc;
  desc.body = body;
  desc.params = params.data();
  desc.param_count = params.size();
  nr_function* made = nullptr;
  check(nr_function_make(&desc, &made));
  const Function hook(adopt, made);
  check(nr_type_set_hook(type, NR_HOOK_PRINT, hook.get()));
}

template <class T>
void register_print_form() {
  if constexpr (requires(const T& node, Form form) { show(node, form); }) {
    set_print_hook(type_of<T>(), print_hook<T>);
  }
}

}  // namespace

void register_print_forms() {
#define NR_REGISTER(T) register_print_form<T>();
  NR_OPS_NODES(NR_REGISTER)
}

}  // namespace noderef::ops
