// Where a node came from in its source text.
#pragma once

#include "noderef/declare.h"

namespace noderef::ir {

struct SourceName {
  NR_NODE(SourceName, "SourceName", Node, "The name of a source file or layer.", .uniqued = true);
  String NR_FIELD(name, "The name.") = required;

  static Ref<SourceName> coerce(const Any& value) {
    return value.is<String>() ? make<SourceName>({.name = value.as<String>()}) : nullptr;
  }
};

struct Span {
  NR_NODE(Span, "Span", Node, "A stretch of source text.");
  Optional<SourceName> NR_FIELD(source_name, "The source.") = nullptr;
  int32_t NR_FIELD(line, "The first line.") = 0;
  int32_t NR_FIELD(column, "The first column.") = 0;
  int32_t NR_FIELD(end_line, "The last line.") = 0;
  int32_t NR_FIELD(end_column, "The last column.") = 0;
};

struct Source {
  NR_NODE(Source, "Source", Node, "A text that spans point into.");
  Optional<SourceName> NR_FIELD(source_name, "Its name.") = required;
  String NR_FIELD(source, "The text.") = required;
};

struct SourceMap {
  NR_NODE(SourceMap, "SourceMap", Node, "The sources of a module.");
  Map<SourceName, Source> NR_FIELD(source_map, "Each source, by name.") = {};
};

}  // namespace noderef::ir

// The span is each type's last field and not an inherited one, which positional construction
// would ask for first.
#define NR_IR_SPAN                                                               \
  ::noderef::Optional<::noderef::ir::Span> NR_FIELD(span, "Where it came from.", \
                                                    .ignored = true) = nullptr
