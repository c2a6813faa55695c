#include "print/form.h"

#include "functions/function.h"

using namespace noderef;
using namespace noderef::impl;
using Part = nr_form::Part;

bool nr_form::list_parts(const nr_object* node) {
  const nr_function* hook = type_of(node).hooks[NR_HOOK_PRINT].load(std::memory_order_acquire);
  if (hook == nullptr) return false;
  const size_t before = parts.size();
  style = 0;
  precedence = INT32_MAX;
  nr_error* failure = guard([&] { call(hook, {nr_any_object(node), nr_any_pointer(this)}); });
  if (failure == nullptr) std::swap(failure, error);
  nr_error_free(std::exchange(error, nullptr));
  if (failure != nullptr) throw Error(failure).at("printing " + type_of(node).key_text);
  return parts.size() != before;
}

void nr_form::add(Part::Kind kind, int32_t number, std::string_view part_text, nr_any value) {
  parts.push_back({kind, number, text.size(), part_text.size(), {share, need_value(value)}});
  text += part_text;
}

void nr_form::drop_parts_from(size_t first) {
  text.resize(parts[first].text_begin);
  parts.resize(first);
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
  record(form, [&] { form->add(Part::kText, 0, {need(text, size, "text"), size}, nr_none()); });
}

void nr_form_value(nr_form* form, nr_any value, int32_t least_precedence) {
  record(form, [&] { form->add(Part::kValue, least_precedence, "", value); });
}

void nr_form_value_in_place(nr_form* form, nr_any value) {
  record(form, [&] { form->add(Part::kValueInPlace, INT32_MIN, "", value); });
}

void nr_form_fields(nr_form* form, const nr_object* node, const char* lead) {
  record(form, [&] {
    if (node == nullptr) return;
    std::string_view separator = need(lead, "lead");
    for (const Field* field : impl::type_of(node).all_fields()) {
      const nr_any value = read_field(node, *field);
      if (field->is_ignored() || is_at_default(*field, value)) continue;
      form->add(Part::kText, 0, fmt::format("{}{}=", std::exchange(separator, ", "), field->name),
                nr_none());
      form->add(Part::kValue, INT32_MIN, "", value);
    }
  });
}

void nr_form_name(nr_form* form, const nr_object* owner, const char* sigil, const char* hint,
                  size_t hint_size) {
  record(form, [&] {
    std::string name = need(sigil, "sigil");
    const auto sigil_size = static_cast<int32_t>(name.size());
    name += std::string_view(need(hint, hint_size, "hint"), hint_size);
    form->add(Part::kName, sigil_size, name, nr_any_object(need(owner, "owner of the name")));
  });
}

void nr_form_break(nr_form* form, int32_t levels) {
  record(form, [&] { form->add(Part::kBreak, levels, "", nr_none()); });
}
