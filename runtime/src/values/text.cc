#include "values/text.h"

#include <simdjson.h>

namespace noderef::impl {
namespace {

constinit struct {
  nr_bytes bytes = {make_header(NR_INDEX_BYTES, 0, kImmortalCount), 0};
  char terminator = '\0';
} no_bytes;

}  // namespace

nr_bytes* allocate_text(nr_builtin_type type, size_t size) {
  if (size == 0) return &no_bytes.bytes;
  if (size > PTRDIFF_MAX) throw std::bad_alloc();
  auto* bytes = new (allocate(text_bytes(size))) nr_bytes{make_header(type), size};
  text_of(bytes)[size] = '\0';
  return bytes;
}

bool is_utf8(std::string_view text) {
  // The library's set-up costs more than looking at a short name.
  constexpr size_t kShort = 32;
  if (text.size() <= kShort) {
    uint8_t bits = 0;
    for (const char c : text) bits |= static_cast<uint8_t>(c);
    if (bits < 0x80) return true;
  }
  return simdjson::validate_utf8(text.data(), text.size());
}

}  // namespace noderef::impl

using namespace noderef;
using namespace noderef::impl;

nr_error* nr_string_make(const char* data, size_t size, nr_string* out) {
  return guard([&] {
    const std::string_view text(need(data, size, "text"), size);
    need(out, "result pointer");
    if (!is_utf8(text)) fail(NR_ERROR_VALUE, "{} is not UTF-8: store it as Bytes", in_quotes(text));
    *out = trusted_string(text);
  });
}

void nr_string_release(nr_string string) { const String dropped(adopt, string); }

nr_error* nr_bytes_make(const void* data, size_t size, nr_bytes** out) {
  return guard([&] {
    need(data, size, "data");
    need(out, "result pointer");
    *out = allocate_text(NR_INDEX_BYTES, size);
    if (size != 0) std::memcpy(text_of(*out), data, size);
  });
}
