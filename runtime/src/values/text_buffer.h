// A growing buffer for the printer and the writers, which becomes a string without a copy.
#pragma once

#include <charconv>
#include <cstring>
#include <string_view>

#include "noderef/text.h"

namespace noderef::impl {

class TextBuffer {
 public:
  TextBuffer() = default;
  TextBuffer(const TextBuffer&) = delete;
  TextBuffer& operator=(const TextBuffer&) = delete;
  ~TextBuffer();

  size_t size() const { return end_ - begin_; }
  std::string_view view() const { return {begin_, size()}; }
  void truncate(size_t size) { end_ = begin_ + size; }

  // Room for `count` more bytes. Write there, then pass the new end to `commit`.
  char* reserve(size_t count) {
    if (static_cast<size_t>(limit_ - end_) <= count) [[unlikely]] {
      grow(count);
    }
    return end_;
  }
  void commit(char* end) { end_ = end; }

  void append(char c) {
    char* to = reserve(1);
    *to = c;
    end_ = to + 1;
  }
  [[gnu::always_inline]] void append(std::string_view text) {
    const size_t size = text.size();
    const char* from = text.data();
    char* to = reserve(size);
    end_ = to + size;
    // Most pieces are a few bytes, for which two overlapping moves beat a call.
    if (size > 16) {
      std::memcpy(to, from, size);
    } else if (size >= 8) {
      std::memcpy(to, from, 8);
      std::memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
      std::memcpy(to, from, 4);
      std::memcpy(to + size - 4, from + size - 4, 4);
    } else if (size != 0) {
      to[0] = from[0];
      to[size / 2] = from[size / 2];
      to[size - 1] = from[size - 1];
    }
  }

  template <class Integer>
  void append_integer(Integer value) {
    constexpr size_t kLongest = 20;
    char* at = reserve(kLongest);
    end_ = std::to_chars(at, at + kLongest, value).ptr;
  }

  // The shortest text that reads back the same, and never one that looks like an integer.
  void append_real(double value);

  // With JSON's escapes for control characters, the C1 ones included, and for bytes that are not
  // UTF-8. Unless `quote` is zero, it and the backslash are escaped too.
  void append_escaped(std::string_view text, char quote);

  void append_quoted(std::string_view text) {
    append('"');
    append_escaped(text, '"');
    append('"');
  }

  // The text must be UTF-8. Leaves the buffer empty.
  String take();

 private:
  void grow(size_t count);

  // The memory starts with room for an nr_bytes, and always has one more byte for the NUL.
  char* begin_ = nullptr;
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

// At most `size` bytes from the start of the text, ending on a whole character.
std::string_view cut_utf8(std::string_view text, size_t size);

}  // namespace noderef::impl
