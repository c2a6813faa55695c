// Strings and bytes.
#pragma once

#include <cstring>
#include <string_view>

#include "noderef/text.h"
#include "values/object.h"

namespace noderef::impl {

inline size_t text_bytes(size_t size) { return sizeof(nr_bytes) + size + 1; }

inline std::string_view view_of(const nr_bytes* bytes) {
  return {nr_bytes_data(bytes), bytes->size};
}

inline std::string_view view_of(const nr_string& string) {
  return {nr_string_data(&string), nr_string_size(&string)};
}

// An owned String or Bytes object whose text the caller has yet to write.
nr_bytes* allocate_text(nr_builtin_type type, size_t size);

inline char* text_of(nr_bytes* bytes) { return reinterpret_cast<char*>(bytes + 1); }

inline nr_string inline_string(std::string_view text) {
  uint64_t word = 0;
  for (size_t i = text.size(); i-- > 0;) word = (word | static_cast<uint8_t>(text[i])) << 8U;
  return {word | text.size() << 1U | 1U};
}

// An owned string of text that is known to be UTF-8.
inline nr_string trusted_string(std::string_view text) {
  if (text.size() <= NR_INLINE_STRING_SIZE) return inline_string(text);
  nr_bytes* heap = allocate_text(NR_INDEX_STRING, text.size());
  std::memcpy(text_of(heap), text.data(), text.size());
  return {reinterpret_cast<uintptr_t>(heap)};
}

// Either may be null.
inline bool same_text(nr_string a, nr_string b) {
  if (a.word == b.word) return true;
  const nr_object* left = nr_string_object(a);
  const nr_object* right = nr_string_object(b);
  return left != nullptr && right != nullptr &&
         view_of(cast<nr_bytes>(left)) == view_of(cast<nr_bytes>(right));
}

bool is_utf8(std::string_view text);

}  // namespace noderef::impl
