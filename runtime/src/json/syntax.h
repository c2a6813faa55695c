// JSON as text: the members of a file's top-level object, and why a file is not JSON.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace noderef::impl {

// simdjson reads no more at once, and a file that was re-indented must be read at once.
inline constexpr size_t kMaxTextSize = UINT32_MAX;

// Fails if a file would be, or is, larger than that.
void require_text_size(size_t size);

struct Member {
  std::string key;
  std::string_view value;  // Its text, which is not checked beyond its brackets and quotes.
};

// Drops a byte order mark. Fails on an empty file and on UTF-16.
std::string_view file_content(std::string_view text);

// Empty if the text is not an object. It is lenient about values, since other systems write bare
// NaN and raw control characters.
std::vector<Member> top_level_members(std::string_view text);

const Member* find_member(const std::vector<Member>& members, std::string_view key);

// Fails with the cause and the line unless the text is standard JSON with no duplicate key.
void check_json(std::string_view text);

// The same for duplicate keys alone, as far as the text is standard JSON.
void check_distinct_keys(std::string_view text);

// Fails, naming the line and column of a byte of the text.
[[noreturn]] void fail_at_offset(std::string_view text, size_t offset, std::string_view cause);

}  // namespace noderef::impl
