#include "print/form.h"

#include <algorithm>

#include "functions/function.h"

using namespace noderef;
using namespace noderef::impl;
using Part = nr_form::Part;

bool nr_form::list_parts(const nr_object* node) {
  const nr_function* hook = type_of(node).hooks[NR_HOOK_PRINT].load(std::memory_order_acquire);
  if (hook == nullptr) return false;
  const size_t before = parts.size();
  listed_node = node;
  listed_children = 0;
  style = 0;
  precedence = INT32_MAX;
  nr_error* failure = guard([&] { call(hook, {nr_any_object(node), nr_any_pointer(this)}); });
  if (failure == nullptr && error == nullptr) return parts.size() != before;
  if (failure == nullptr) std::swap(failure, error);
  nr_error_free(std::exchange(error, nullptr));
  throw Error(failure).at("printing " + type_of(node).key_text);
}

void nr_form::add(Part::Kind kind, int32_t number, nr_any value) {
  const nr_object* object = nr_any_counted(need_value(value));
  if (object == listed_node && kind != Part::kName)
    fail(NR_ERROR_VALUE, "its form lists the node itself");
  parts.push({kind, false, number, text.size(), value});
  if (object == nullptr || object == listed_node) return;
  const std::span<const Slot> slots = type_of(listed_node).children;
  for (size_t i = 0; i < std::min<size_t>(slots.size(), 64); ++i) {
    if (slots[i].child(listed_node) != object || (listed_children >> i & 1U) != 0) continue;
    listed_children |= uint64_t{1} << i;
    return;
  }
  nr_add_reference(object);
  parts.top().retained = true;
}

void nr_form::drop_parts_from(size_t first) {
  while (parts.size() > first) {
    const Part part = parts.pop();
    text.truncate(part.text_begin);
    if (part.retained) release(part.value);
  }
}

namespace {

// Keeps the first error for the printer to report.
template <class Body>
void record(nr_form* form, Body body) {
  if (form != nullptr && form->error == nullptr) form->error = guard(body);
}

}  // namespace

void nr_form_set_style(nr_form* form, uint32_t style, int32_t precedence) {
  record(form, [&] {
    form->style = style;
    form->precedence = precedence;
  });
}

void nr_form_text(nr_form* form, const char* text, size_t size) {
  record(form, [&] {
    form->add(Part::kText, 0, nr_none());
    form->text.append({need(text, size, "text"), size});
  });
}

void nr_form_value(nr_form* form, nr_any value, int32_t least_precedence) {
  record(form, [&] { form->add(Part::kValue, least_precedence, value); });
}

void nr_form_value_in_place(nr_form* form, nr_any value) {
  record(form, [&] { form->add(Part::kValueInPlace, INT32_MIN, value); });
}

void nr_form_fields(nr_form* form, const nr_object* node, const char* lead) {
  record(form, [&] {
    if (node == nullptr) return;
    std::string_view separator = need(lead, "lead");
    for (const Field* field : impl::type_of(node).all_fields()) {
      const nr_any value = read_field(node, *field);
      if (field->is_ignored() || is_at_default(*field, value)) continue;
      form->add(Part::kText, 0, nr_none());
      form->text.append(std::exchange(separator, ", "));
      form->text.append(field->name_text);
      form->text.append('=');
      form->add(Part::kValue, INT32_MIN, value);
    }
  });
}

void nr_form_name(nr_form* form, const nr_object* owner, const char* sigil, const char* hint,
                  size_t hint_size) {
  record(form, [&] {
    const std::string_view prefix = need(sigil, "sigil");
    form->add(Part::kName, static_cast<int32_t>(prefix.size()),
              nr_any_object(need(owner, "owner of the name")));
    form->text.append(prefix);
    form->text.append({need(hint, hint_size, "hint"), hint_size});
  });
}

void nr_form_break(nr_form* form, int32_t levels) {
  record(form, [&] { form->add(Part::kBreak, levels, nr_none()); });
}
