// TIR functions and statements.
#include "noderef/ir/type.h"
#include "src/forms/parts.h"

namespace noderef::ir::forms {
namespace {

// By the numbers of TVM's ForKind and IterVarType.
constexpr std::string_view kLoopKinds[] = {"range", "parallel", "vectorized", "unrolled",
                                           "threads"};
constexpr std::string_view kAxisKinds[] = {"spatial", "thread", "reduce", "ordered", "opaque"};

void kind(Form form, const Object& node, const char* field,
          std::span<const std::string_view> names) {
  const auto number = get(node, field).as<Optional<int32_t>>().value_or(0);
  if (number >= 0 && static_cast<size_t>(number) < names.size()) {
    form.text(names[number]);
  } else {
    form.text("kind").value(number);
  }
}

bool is_literal(const Object& expr, int64_t value) {
  return expr.is<IntImm>() && expr.get_if<IntImm>()->value == value;
}

void annotations(Form form, const Object& node) {
  const Object map = child(node, "annotations");
  if (map && !Map<Any, Any>(share, map.raw()).empty()) form.text(" ").value(map);
}

void rest(Form form, const Object& node) {
  form.style(NR_FORM_STATEMENT).line_break().value_in_place(part(node, "body"));
}

void declare_buffer(Form form, const Object& buffer) {
  form.value(buffer);
  if (!buffer) return;
  tuple(form.text(": Buffer["), items(buffer, "shape"));
  form.text(", ").value(part(buffer, "dtype"));
  if (!items(buffer, "strides").empty()) form.text(", strides=").value(part(buffer, "strides"));
  if (!is_literal(child(buffer, "elem_offset"), 0)) {
    form.text(", offset=").value(part(buffer, "elem_offset"));
  }
  const Object data = child(buffer, "data");
  const Object pointer = data ? child(data, "type_annotation") : nullptr;
  const bool is_pointer = pointer && pointer.type_key() == "PointerType";
  const std::string scope = is_pointer ? text_of(pointer, "storage_scope") : "";
  if (!scope.empty() && scope != "global") form.text(", ").text(scope);
  form.text("]");
}

// A buffer that no block or parameter owns is a view of some pointer.
void declare_view(Form form, const Object& buffer) {
  declare_buffer(form.text("view "), buffer);
  if (buffer) form.text(" of ").value(part(buffer, "data"));
}

void print_buffer(const Object& node, Form form) {
  name(form.style(NR_FORM_REPEATABLE), node, "", text_of(node, "name"));
}

void print_element(const Object& node, Form form) {
  form.value(part(node, "buffer")).text("[").list(items(node, "indices"));
  if (has(node, "predicate")) form.text(" if ").value(part(node, "predicate"));
  form.text("]");
}

void print_store(const Object& node, Form form) {
  print_element(node, form);
  form.text(" = ").value(part(node, "value"));
}

void print_region(const Object& node, Form form) {
  form.style(NR_FORM_REPEATABLE).value(part(node, "buffer"));
  const char* lead = "";
  form.text("[");
  for (const Any& axis : items(node, "region")) {
    const Range* range = axis.is<Range>() ? axis.as<Range>().get() : nullptr;
    const bool is_point = range != nullptr && is_literal(range->extent, 1);
    form.text(std::exchange(lead, ", ")).value(is_point ? Any(range->min) : axis);
  }
  form.text("]");
}

void print_for(const Object& node, Form form) {
  form.style(NR_FORM_STATEMENT).text("for ").value(part(node, "loop_var")).text(" in ");
  kind(form, node, has(node, "kind") ? "kind" : "for_type", kLoopKinds);
  form.text("(");
  if (!is_literal(child(node, "min"), 0)) form.value(part(node, "min")).text(", extent=");
  form.value(part(node, "extent"));
  if (const Object thread = child(node, "thread_binding")) {
    form.text(", ").value(part(thread, "thread_tag"));
  }
  annotations(form.text(")"), node);
  braces(form, part(node, "body"));
}

void print_if_statement(const Object& node, Form form) {
  form.style(NR_FORM_STATEMENT).text("if ").value(part(node, "condition"));
  braces(form, part(node, "then_case"));
  if (has(node, "else_case")) braces(form.text(" else"), part(node, "else_case"));
}

void print_axis(const Object& node, Form form) {
  form.style(NR_FORM_REPEATABLE).value(part(node, "var")).text(": ");
  kind(form, node, "iter_type", kAxisKinds);
  if (has(node, "dom")) form.text("[").value(part(node, "dom")).text("]");
  if (!text_of(node, "thread_tag").empty()) form.text(" ").value(part(node, "thread_tag"));
}

// `realize` gives the values of the axes, and may be null.
void block(Form form, const Object& node, const Object& realize) {
  const Array<Any> axes = items(node, "iter_vars");
  const Array<Any> values = realize ? items(realize, "iter_values") : Array<Any>();
  form.style(NR_FORM_STATEMENT).text("block ").value(part(node, "name_hint")).text("(");
  for (size_t i = 0; i < axes.size(); ++i) {
    form.text(i == 0 ? "" : ", ").value(axes[i]);
    if (i < values.size()) form.text(" = ").value(values[i]);
  }
  form.text(")");
  if (realize && !is_literal(child(realize, "predicate"), 1)) {
    form.text(" if ").value(part(realize, "predicate"));
  }
  annotations(form, node);
  form.text(" {").line_break(1);
  for (const Object& buffer : nodes(node, "alloc_buffers")) {
    declare_buffer(form.text("alloc "), buffer);
    form.line_break();
  }
  for (const Object& match : nodes(node, "match_buffers")) {
    declare_buffer(form.text("match "), child(match, "buffer"));
    form.text(" = ").value(part(match, "source")).line_break();
  }
  for (const char* access : {"reads", "writes"}) {
    const Array<Any> regions = items(node, access);
    if (!regions.empty()) form.text(access).text(" ").list(regions).line_break();
  }
  if (has(node, "init")) braces(form.text("init"), part(node, "init")).line_break();
  form.value_in_place(part(node, "body")).line_break(-1).text("}");
}

void print_function(const Object& node, Form form) { define_tir_function(form, node, nullptr); }

void print_allocate(const Object& node, Form form) {
  form.text("allocate ").value(part(node, "buffer_var")).text(": ").value(part(node, "dtype"));
  form.value(part(node, "extents"));
  if (!is_literal(child(node, "condition"), 1)) form.text(" if ").value(part(node, "condition"));
  annotations(form, node);
  rest(form, node);
}

constexpr Entry kForms[] = {
    {"tir.PrimFunc", print_function},
    {"tir.Buffer", print_buffer},
    {"tir.BufferLoad",
     [](const Object& node, Form form) { print_element(node, form.style(NR_FORM_REPEATABLE)); }},
    {"tir.BufferStore", print_store},
    {"tir.BufferRegion", print_region},
    {"tir.IterVar", print_axis},
    {"tir.For", print_for},
    {"tir.IfThenElse", print_if_statement},
    {"tir.Allocate", print_allocate},
    {"tir.Block", [](const Object& node, Form form) { block(form, node, nullptr); }},
    {"tir.BlockRealize",
     [](const Object& node, Form form) {
       if (const Object inner = child(node, "block")) block(form, inner, node);
     }},
    {"tir.SeqStmt", [](const Object& node,
                       Form form) { lines(form.style(NR_FORM_STATEMENT), items(node, "seq")); }},
    {"tir.Evaluate", [](const Object& node,
                        Form form) { form.style(NR_FORM_REPEATABLE).value(part(node, "value")); }},
    {"tir.While",
     [](const Object& node, Form form) {
       form.style(NR_FORM_STATEMENT).text("while ").value(part(node, "condition"));
       braces(form, part(node, "body"));
     }},
    {"tir.LetStmt",
     [](const Object& node, Form form) {
       rest(form.text("let ").value(part(node, "var")).text(" = ").value(part(node, "value")),
            node);
     }},
    {"tir.AssertStmt",
     [](const Object& node, Form form) {
       form.text("assert ").value(part(node, "condition")).text(", ").value(part(node, "message"));
       rest(form, node);
     }},
    {"tir.AttrStmt",
     [](const Object& node, Form form) {
       form.style(NR_FORM_STATEMENT).text("with ").text(text_of(node, "attr_key")).text("(");
       form.value(part(node, "node")).text(") = ").value(part(node, "value"));
       braces(form, part(node, "body"));
     }},
    {"tir.DeclBuffer",
     [](const Object& node, Form form) {
       declare_view(form, child(node, "buffer"));
       rest(form, node);
     }},
};

}  // namespace

void define_tir_function(Form form, const Object& function, const Object& name) {
  heading(form, "prim ", name);
  const Object map = child(function, "buffer_map");
  const auto buffers = map ? Map<Any, Any>(share, map.raw()) : Map<Any, Any>();
  parameters(form, nodes(function, "params"), [&](const Object& param) {
    const Any* buffer = buffers.find(param);
    if (buffer != nullptr && buffer->is<Object>()) {
      declare_buffer(form, buffer->as<Object>());
    } else {
      form.value(param).text(": ").value(part(param, "dtype"));
    }
  });
  const Object result = child(function, "ret_type");
  const TupleType* results = result.get_if<TupleType>();
  if (result && (results == nullptr || !results->fields.empty())) form.text(" -> ").value(result);
  notes(form, child(function, "attrs"));
  form.text(" {").line_break(1);
  for (const Object& buffer : nodes(function, "undeclared_buffers")) {
    declare_view(form, buffer);
    form.line_break();
  }
  form.value_in_place(part(function, "body")).line_break(-1).text("}");
}

std::span<const Entry> tir_forms() { return kForms; }

}  // namespace noderef::ir::forms
