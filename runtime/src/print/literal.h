// The printed text of values that have no children.
#pragma once

#include "values/text_buffer.h"

namespace noderef::impl {

// Any value but a node, an array or a map.
void append_literal(TextBuffer& out, nr_any value);

}  // namespace noderef::impl
