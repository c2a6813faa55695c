// The parts that print hooks list.
#pragma once

#include <string_view>

#include "structure/equal.h"
#include "values/stack.h"
#include "values/text_buffer.h"

// Holds the parts of every node that is being printed, innermost last.
struct nr_form {
  struct Part {
    enum Kind : uint8_t { kText, kValue, kValueInPlace, kName, kBreak };

    Kind kind;
    // Set unless the value is a field of the node, listed once: it may be a temporary, or have
    // more edges in the text than in the graph.
    bool retained;
    int32_t number;     // The least precedence, the change of indentation, or the sigil's size.
    size_t text_begin;  // Its text ends where the next part's begins.
    nr_any value;       // Also the owner of a name.
  };

  nr_form() = default;
  nr_form(const nr_form&) = delete;
  nr_form& operator=(const nr_form&) = delete;
  ~nr_form() { drop_parts_from(0); }

  // Runs the node's hook, if it has one. False if it listed nothing.
  bool list_parts(const nr_object* node);

  void add(Part::Kind kind, int32_t number, nr_any value);
  void drop_parts_from(size_t first);
  std::string_view text_of(size_t part) {
    const size_t end = part + 1 < parts.size() ? parts[part + 1].text_begin : text.size();
    return text.view().substr(parts[part].text_begin, end - parts[part].text_begin);
  }

  noderef::impl::Stack<Part> parts;
  noderef::impl::TextBuffer text;
  // Of the node that was listed last.
  const nr_object* listed_node = nullptr;
  uint64_t listed_children = 0;  // A bit for each.
  uint32_t style = 0;
  int32_t precedence = INT32_MAX;
  nr_error* error = nullptr;
};

namespace noderef::impl {

inline bool is_at_default(const Field& field, nr_any value) {
  return value.kind == field.default_value.kind &&
         values_equal(value, field.default_value, NR_EXACT);
}

}  // namespace noderef::impl
