// Standard base64 with padding, straight to and from its final place.
#pragma once

#include <string_view>

#include "values/text_buffer.h"

namespace noderef::impl {

inline size_t encoded_size(std::string_view bytes) { return (bytes.size() + 2) / 3 * 4; }

// `out` has room for encoded_size(bytes) characters.
void encode_base64(std::string_view bytes, char* out);

void append_base64(TextBuffer& buffer, std::string_view bytes);

// Fails if the length is not that of base64 text.
size_t decoded_size(std::string_view text);

// `out` has room for decoded_size(text) bytes.
void decode_base64(std::string_view text, char* out);

Bytes decode_base64(std::string_view text);

}  // namespace noderef::impl
