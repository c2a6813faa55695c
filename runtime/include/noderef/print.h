// Printing, and the forms in which a type lists its parts for the printer.
#pragma once

#include "noderef/text.h"

namespace noderef {

inline std::string print(View value, uint32_t flags = 0, size_t limit = 0) {
  String text;
  check(nr_print(value.raw(), flags, limit, text.out()));
  return text.str();
}

// One short line, for a message.
inline std::string print_brief(View value) { return print(value.raw(), NR_PRINT_ONE_LINE); }

// What a node's `void print(Form form) const` writes to. See c/print.h.
class Form {
 public:
  explicit Form(void* form) : form_(static_cast<nr_form*>(form)) {}

  Form style(uint32_t style, int32_t precedence = INT32_MAX) const {
    nr_form_set_style(form_, style, precedence);
    return *this;
  }
  Form text(std::string_view text) const {
    nr_form_text(form_, text.data(), text.size());
    return *this;
  }
  Form value(View value, int32_t least_precedence = 0) const {
    nr_form_value(form_, value.raw(), least_precedence);
    return *this;
  }
  Form value_in_place(View value) const {
    nr_form_value_in_place(form_, value.raw());
    return *this;
  }
  template <class Range>
  Form list(const Range& items, std::string_view separator = ", ") const {
    bool first = true;
    for (const auto& item : items) {
      if (!std::exchange(first, false)) text(separator);
      value(item);
    }
    return *this;
  }
  Form fields(const Object& node, const char* lead = "") const {
    nr_form_fields(form_, node.raw(), lead);
    return *this;
  }
  template <class T>
  Form name(const T& owner, const char* sigil, std::string_view hint) const {
    nr_form_name(form_, reinterpret_cast<const nr_object*>(&upcast<Node>(owner)), sigil,
                 hint.data(), hint.size());
    return *this;
  }
  Form line_break(int32_t levels = 0) const {
    nr_form_break(form_, levels);
    return *this;
  }

 private:
  nr_form* form_;
};

}  // namespace noderef
