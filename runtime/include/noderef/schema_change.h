// Comparing two versions of a schema.
#pragma once

#include "noderef/declare.h"

namespace noderef {

struct SchemaChange {
  NR_NODE(SchemaChange, "noderef.SchemaChange", Node, "One change between two schemas.");
  String NR_FIELD(type, "The key of the type that changed.") = required;
  String NR_FIELD(field, "The field that changed, or empty for the type as a whole.") = required;
  String NR_FIELD(change, "What changed.") = required;
  bool NR_FIELD(breaks_files,
                "Whether old files may fail to load without an upgrade function.") = required;
  bool NR_FIELD(breaks_clients, "Whether compiled clients must be rebuilt.") = required;
};

inline Array<SchemaChange> schema_diff(std::string_view old_text, std::string_view new_text) {
  nr_array* changes = nullptr;
  check(
      nr_schema_diff(old_text.data(), old_text.size(), new_text.data(), new_text.size(), &changes));
  return {adopt, changes};
}

}  // namespace noderef
