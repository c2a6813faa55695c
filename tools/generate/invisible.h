// Characters that act on a terminal, a compiler or an editor instead of showing.
#pragma once

#include <cstddef>
#include <string_view>

namespace noderef::generate {

struct Invisible {
  size_t size = 0;  // In bytes. Zero if the character is an ordinary one.
  unsigned code_point = 0;
};

// Looks at the first character of UTF-8 text that is not empty: is it a control character, a line
// or paragraph separator, a bidirectional override or a byte order mark?
inline Invisible invisible_at(std::string_view text) {
  const auto byte = [&](size_t at) -> unsigned {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0;
  };
  if (byte(0) < 0x20 || byte(0) == 0x7F) return {1, byte(0)};
  if (byte(0) == 0xC2 && byte(1) >= 0x80 && byte(1) < 0xA0) return {2, byte(1)};
  if ((byte(0) & 0xF0U) != 0xE0 || text.size() < 3) return {};
  const unsigned point = (byte(0) & 0x0FU) << 12U | (byte(1) & 0x3FU) << 6U | (byte(2) & 0x3FU);
  const bool hidden = (point >= 0x2028 && point <= 0x202E) ||
                      (point >= 0x2066 && point <= 0x2069) || point == 0xFEFF;
  return hidden ? Invisible{3, point} : Invisible{};
}

}  // namespace noderef::generate
