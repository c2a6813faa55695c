// The text of dtypes and devices.
#pragma once

#include <string_view>

#include "values/text_buffer.h"

namespace noderef::impl {

nr_dtype parse_dtype(std::string_view text);
nr_device parse_device(std::string_view text);
void append_dtype(TextBuffer& buffer, nr_dtype dtype);
void append_device(TextBuffer& buffer, nr_device device);

}  // namespace noderef::impl
