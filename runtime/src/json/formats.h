// Choosing a format by name, or by a file's top-level keys.
#pragma once

#include <string_view>

#include "noderef/text.h"

namespace noderef::impl {

// A null format is graph form.
String write_value(nr_any value, const char* format);

Any read_value(std::string_view text, uint32_t flags);

}  // namespace noderef::impl
