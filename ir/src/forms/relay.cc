// Types, Relay expressions and modules, written much as in Relay's text format.
#include <algorithm>

#include "noderef/ir/module.h"
#include "src/forms/parts.h"

namespace noderef::ir::forms {
namespace {

template <class Items>
void type_parameters(Form form, const Items& params) {
  if (!params.empty()) form.text("<").list(params).text(">");
}

void print_tensor_type(const TensorType& type, Form form) {
  form.style(NR_FORM_REPEATABLE).text("Tensor[");
  tuple(form, type.shape);
  form.text(", ").value(type.dtype).text("]");
}

void print_tuple_type(const TupleType& type, Form form) {
  tuple(form.style(NR_FORM_REPEATABLE), type.fields);
}

void print_func_type(const FuncType& type, Form form) {
  type_parameters(form.style(0, kLoosest).text("fn"), type.type_params);
  form.text("(").list(type.arg_types).text(") -> ").value(type.ret_type);
  if (!type.type_constraints.empty()) form.text(" where ").list(type.type_constraints);
}

void print_type_var(const TypeVar& var, Form form) {
  form.style(NR_FORM_REPEATABLE).name(var, "", var.name_hint);
}

void print_var(const relay::Var& var, Form form) {
  form.style(NR_FORM_REPEATABLE).name(*var.vid, "%", var.vid->name_hint);
}

void declare(Form form, const Ref<relay::Var>& var) {
  form.value(var);
  if (var->type_annotation) form.text(": ").value(var->type_annotation);
}

void print_let(const relay::Let& let, Form form) {
  declare(form.style(NR_FORM_STATEMENT, kLoosest).text("let "), let.var);
  form.text(" = ").value_in_place(let.value).text(";").line_break().value_in_place(let.body);
}

void define_function(Form form, const relay::Function& function, const Object& name) {
  type_parameters(heading(form, "", name), function.type_params);
  parameters(form, function.params, [form](const Ref<relay::Var>& var) { declare(form, var); });
  if (function.ret_type) form.text(" -> ").value(function.ret_type);
  if (function.attrs) notes(form, *function.attrs);
  braces(form, function.body);
}

void print_function(const relay::Function& function, Form form) {
  define_function(form, function, nullptr);
}

// TVM's order is that of a hash table.
template <class Key, class Value>
auto sorted_by_name(const Map<Key, Value>& map) {
  std::vector<typename Map<Key, Value>::Entry> entries;
  for (auto entry : map) entries.push_back(std::move(entry));
  std::ranges::sort(entries, {}, [](const auto& entry) { return entry.key->name_hint.view(); });
  return entries;
}

// A schema may have declared the key first, with other fields. It then has no form.
bool is_from_table(const Object& node, std::string_view key) {
  return node.type_key() == key && nr_type_hook(node.type(), NR_HOOK_PRINT) != nullptr;
}

void print_module(const IRModule& module, Form form) {
  form.style(NR_FORM_STATEMENT);
  bool is_first = true;
  const auto line = [&] { return std::exchange(is_first, false) ? form : form.line_break(); };
  if (module.attrs && !module.attrs->__dict__.empty()) notes(line().text("module"), *module.attrs);
  for (const auto& [kind, infos] : module.global_infos) line().text(kind).text(" = ").value(infos);
  for (const auto& [name, type] : sorted_by_name(module.type_definitions)) {
    line().text("type ").value(name).text(" = ").value_in_place(type);
  }
  for (const auto& [name, function] : sorted_by_name(module.functions)) {
    if (const auto* relay = function.get_if<relay::Function>()) {
      define_function(line(), *relay, name);
    } else if (is_from_table(function, "relax.expr.Function")) {
      define_relax_function(line(), function, name);
    } else if (is_from_table(function, "tir.PrimFunc")) {
      define_tir_function(line(), function, name);
    } else {
      line().text("def ").value(name).text(" = ").value_in_place(function);
    }
  }
}

Any scalar_of(const Tensor& tensor) {
  const DataType dtype = tensor.dtype();
  if (!tensor.shape().empty()) return nullptr;
  if (dtype == dtypes::float32) return shortest_float32(tensor.elements<float>()[0]);
  if (dtype == dtypes::int32) return tensor.elements<int32_t>()[0];
  if (dtype == dtypes::boolean) return tensor.elements<uint8_t>()[0] != 0;
  return nullptr;
}

void named(const Object& node, Form form, std::string_view sigil, const char* field) {
  form.style(NR_FORM_REPEATABLE).text(sigil).text(text_of(node, field));
}

constexpr Entry kForms[] = {
    typed<TensorType, print_tensor_type>(),
    typed<TupleType, print_tuple_type>(),
    typed<FuncType, print_func_type>(),
    typed<TypeVar, print_type_var>(),
    typed<relay::Var, print_var>(),
    typed<relay::Let, print_let>(),
    typed<relay::Function, print_function>(),
    typed<IRModule, print_module>(),
    {"PrimType", [](const Object& node,
                    Form form) { form.style(NR_FORM_REPEATABLE).value(part(node, "dtype")); }},
    {"PointerType",
     [](const Object& node, Form form) {
       form.style(NR_FORM_REPEATABLE).text("Pointer[").value(part(node, "element_type"));
       const std::string scope = text_of(node, "storage_scope");
       form.text(scope.empty() ? "" : ", ").text(scope).text("]");
     }},
    {"GlobalTypeVar", [](const Object& node, Form form) { named(node, form, "", "name_hint"); }},
    {"GlobalVar", [](const Object& node, Form form) { named(node, form, "@", "name_hint"); }},
    {"Op", [](const Object& node, Form form) { named(node, form, "", "name"); }},
    {"relay.Call", print_call},
    {"relay.Constant", print_constant},
    {"relay.If", print_if},
    {"relay.Tuple", print_tuple},
    {"relay.TupleGetItem", print_tuple_item},
};

}  // namespace

void notes(Form form, const Object& attrs) {
  const DictAttrs* dict = attrs.get_if<DictAttrs>();
  if (dict == nullptr || dict->__dict__.empty()) return;
  const char* lead = " [";
  for (const auto& [name, value] : dict->__dict__) {
    form.text(std::exchange(lead, ", ")).text(name).text("=").value(value);
  }
  form.text("]");
}

void print_call(const Object& node, Form form) {
  const Array<Any> args = items(node, "args");
  form.style(NR_FORM_STATEMENT).value(part(node, "op"), kAtom).text("(").list(args);
  if (const Object attrs = child(node, "attrs")) form.fields(attrs, args.empty() ? "" : ", ");
  form.text(")");
}

void print_constant(const Object& node, Form form) {
  const Any data = get(node, "data");
  const Any scalar = data.is<Tensor>() ? scalar_of(data.as<Tensor>()) : nullptr;
  form.style(scalar.is_none() ? 0 : NR_FORM_REPEATABLE);
  form.text("Constant(").value(scalar.is_none() ? data : scalar).text(")");
}

void print_if(const Object& node, Form form) {
  form.style(NR_FORM_STATEMENT, kLoosest).text("if (").value(part(node, "cond")).text(")");
  braces(braces(form, part(node, "true_branch")).text(" else"), part(node, "false_branch"));
}

void print_tuple(const Object& node, Form form) { tuple(form, items(node, "fields")); }

void print_tuple_item(const Object& node, Form form) {
  form.style(NR_FORM_REPEATABLE).value(part(node, "tuple_value"), kAtom).text(".");
  form.value(part(node, "index"));
}

std::span<const Entry> relay_forms() { return kForms; }

}  // namespace noderef::ir::forms
