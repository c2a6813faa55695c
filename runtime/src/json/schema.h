// Schema files.
#pragma once

#include <string_view>

namespace noderef::impl {

void register_schema(std::string_view text, std::string_view origin);

}  // namespace noderef::impl
