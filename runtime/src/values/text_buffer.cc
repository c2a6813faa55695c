#include "values/text_buffer.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "values/scratch.h"
#include "values/text.h"

namespace noderef::impl {
namespace {

char* memory_of(char* text) { return text != nullptr ? text - sizeof(nr_bytes) : nullptr; }

constexpr std::array<bool, 256> kNeedsCare = [] {
  std::array<bool, 256> table{};
  for (size_t c = 0; c < table.size(); ++c) {
    table[c] = c < 0x20 || c >= 0x7F || c == '"' || c == '\'' || c == '\\';
  }
  return table;
}();

// Whether none of eight bytes needs care.
bool is_plain_word(const char* text) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  // Each term sets a byte's top bit if it is below a space, above a tilde, or the given character.
  const auto is = [&](char c) { return (word ^ kOnes * c) - kOnes; };
  return ((word | (word - kOnes * ' ') | (word + kOnes) | is('"') | is('\'') | is('\\')) &
          kOnes * 0x80) == 0;
}

}  // namespace

TextBuffer::~TextBuffer() { std::free(memory_of(begin_)); }

void TextBuffer::grow(size_t count) {
  const size_t used = size();
  const size_t capacity = std::max({used + count + 1, used * 2, size_t{512}});
  void* memory = resize_block(memory_of(begin_), sizeof(nr_bytes) + capacity);
  begin_ = static_cast<char*>(memory) + sizeof(nr_bytes);
  end_ = begin_ + used;
  limit_ = begin_ + capacity;
}

void TextBuffer::append_real(double value) {
  constexpr size_t kLongest = 32;
  char* at = reserve(kLongest);
  end_ = std::to_chars(at, at + kLongest, value).ptr;
  if (std::all_of(at, end_, [](char c) { return c == '-' || (c >= '0' && c <= '9'); }))
    append(".0");
}

void TextBuffer::append_escaped(std::string_view text, char quote) {
  const auto byte = [&](size_t index) { return static_cast<uint8_t>(text[index]); };
  bool checked = false;
  bool valid = false;
  size_t copied = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    while (i + sizeof(uint64_t) < text.size() && is_plain_word(&text[i])) i += sizeof(uint64_t);
    if (!kNeedsCare[byte(i)]) continue;
    const size_t start = i;
    if (byte(i) >= 0x80) {
      if (!std::exchange(checked, true)) valid = is_utf8(text);
      if (valid && (byte(i) != 0xC2 || byte(i + 1) >= 0xA0)) continue;
      if (valid) ++i;
    } else if (byte(i) >= 0x20 && byte(i) != 0x7F) {
      if (quote == '\0' || (text[i] != quote && text[i] != '\\')) continue;
    }
    append(text.substr(copied, start - copied));
    copied = i + 1;
    constexpr std::string_view kSpecial = "\n\t\r\"'\\";
    if (const size_t found = kSpecial.find(text[i]); found != std::string_view::npos) {
      append('\\');
      append("ntr\"'\\"[found]);
    } else {
      append(byte(i) >= 0x80 && !valid ? "\\x" : "\\u00");
      append("0123456789abcdef"[byte(i) >> 4U]);
      append("0123456789abcdef"[byte(i) & 15U]);
    }
  }
  append(text.substr(copied));
}

String TextBuffer::take() {
  const size_t used = size();
  if (text_bytes(used) <= kLargestPooled || used <= NR_INLINE_STRING_SIZE) {
    String text(adopt, trusted_string(view()));
    truncate(0);
    return text;
  }
  *end_ = '\0';
  void* memory = resize_block(memory_of(begin_), text_bytes(used));
  begin_ = end_ = limit_ = nullptr;
  count_live(1);
  const auto* bytes = new (memory) nr_bytes{make_header(NR_INDEX_STRING), used};
  return {adopt, {reinterpret_cast<uintptr_t>(bytes)}};
}

std::string_view cut_utf8(std::string_view text, size_t size) {
  if (text.size() <= size) return text;
  while (size > 0 && (static_cast<uint8_t>(text[size]) & 0xC0U) == 0x80) --size;
  return text.substr(0, size);
}

}  // namespace noderef::impl
