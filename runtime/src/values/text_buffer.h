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
    *reserve(1) = c;
    ++end_;
  }
  void append(std::string_view text) {
    if (text.empty()) return;
    std::memcpy(reserve(text.size()), text.data(), text.size());
    end_ += text.size();
  }
  void prepend(std::string_view text);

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
