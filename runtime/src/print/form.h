// The parts that print hooks list.
#pragma once

#include <string>
#include <vector>

#include "structure/equal.h"

// Holds the parts of every node that is being printed, innermost last.
struct nr_form {
  struct Part {
    enum Kind : uint8_t { kText, kValue, kValueInPlace, kName, kBreak };

    Kind kind;
    int32_t number;  // The least precedence, the change of indentation, or the sigil's size.
    size_t text_begin;
    size_t text_size;
    noderef::Any value;  // Also the owner of a name.
  };

  // Runs the node's hook, if it has one. False if it listed nothing.
  bool list_parts(const nr_object* node);

  void add(Part::Kind kind, int32_t number, std::string_view part_text, nr_any value);
  void drop_parts_from(size_t first);
  std::string_view text_of(const Part& part) const {
    return std::string_view(text).substr(part.text_begin, part.text_size);
  }

  std::vector<Part> parts;
  std::string text;
  // Of the node that was listed last.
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
