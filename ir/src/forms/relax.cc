// Relax functions, a binding a line.
#include "src/forms/parts.h"

namespace noderef::ir::forms {
namespace {

void declare(Form form, const Object& var) {
  form.value(var);
  if (var && has(var, "struct_info_")) form.text(": ").value(part(var, "struct_info_"));
}

void print_var(const Object& node, Form form) {
  const Object id = child(node, "vid");
  if (id) name(form.style(NR_FORM_REPEATABLE), id, "%", text_of(id, "name_hint"));
}

void print_function(const Object& node, Form form) { define_relax_function(form, node, nullptr); }

void print_sequence(const Object& node, Form form) {
  form.style(NR_FORM_STATEMENT, kLoosest);
  for (const Object& block : nodes(node, "blocks")) form.value_in_place(block).line_break();
  form.value_in_place(part(node, "body"));
}

void print_block(const Object& node, Form form) {
  lines(form.style(NR_FORM_STATEMENT), items(node, "bindings"));
}

void print_dataflow_block(const Object& node, Form form) {
  form.style(NR_FORM_STATEMENT).text("dataflow {").line_break(1);
  lines(form, items(node, "bindings"));
  form.line_break(-1).text("}");
}

void print_binding(const Object& node, Form form) {
  declare(form, child(node, "var"));
  form.text(" = ").value_in_place(part(node, "value"));
}

void print_match_cast(const Object& node, Form form) {
  form.value(part(node, "var")).text(" = match_cast(").value(part(node, "value")).text(", ");
  form.value(part(node, "struct_info")).text(")");
}

void print_relax_call(const Object& node, Form form) {
  print_call(node, form);
  const Array<Any> infos = items(node, "sinfo_args");
  if (!infos.empty()) form.text(" -> ").list(infos);
}

void print_value(const Object& node, Form form) {
  form.style(NR_FORM_REPEATABLE).value(part(node, "value"));
}

constexpr Entry kForms[] = {
    {"relax.expr.Var", print_var},
    {"relax.expr.DataflowVar", print_var},
    {"relax.expr.Function", print_function},
    {"relax.expr.SeqExpr", print_sequence},
    {"relax.expr.BindingBlock", print_block},
    {"relax.expr.DataflowBlock", print_dataflow_block},
    {"relax.expr.VarBinding", print_binding},
    {"relax.expr.MatchCast", print_match_cast},
    {"relax.expr.Call", print_relax_call},
    {"relax.expr.Constant", print_constant},
    {"relax.expr.If", print_if},
    {"relax.expr.Tuple", print_tuple},
    {"relax.expr.TupleGetItem", print_tuple_item},
    {"relax.expr.PrimValue", print_value},
    {"relax.expr.StringImm", print_value},
    {"relax.expr.DataTypeImm", print_value},
    {"relax.expr.ExternFunc",
     [](const Object& node, Form form) {
       form.style(NR_FORM_REPEATABLE).text("extern(").value(part(node, "global_symbol")).text(")");
     }},
};

}  // namespace

void define_relax_function(Form form, const Object& function, const Object& name) {
  heading(form, get(function, "is_pure").as<bool>() ? "" : "impure ", name);
  parameters(form, nodes(function, "params"), [form](const Object& var) { declare(form, var); });
  notes(form.text(" -> ").value(part(function, "ret_struct_info")), child(function, "attrs"));
  braces(form, part(function, "body"));
}

std::span<const Entry> relax_forms() { return kForms; }

}  // namespace noderef::ir::forms
