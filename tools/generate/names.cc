// From type keys and field names to identifiers.
#include <map>

#include "generate.h"

namespace noderef::generate {
namespace {

// Those of <cctype> depend on the locale.
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
char to_upper(char c) { return is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c; }
char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

bool is_in_word(char c) {
  return is_upper(c) || is_lower(c) || is_digit(c) || static_cast<unsigned char>(c) >= 0x80;
}

bool starts_word(std::string_view name, size_t at) {
  if (at == 0 || !is_in_word(name[at - 1])) return true;
  const bool before_lower = at + 1 < name.size() && is_lower(name[at + 1]);
  return is_upper(name[at]) && (is_lower(name[at - 1]) || before_lower);
}

std::string join_with_underscores(const Words& words, char (*convert)(char)) {
  std::string name;
  for (const std::string& word : words) {
    if (!name.empty()) name += '_';
    for (const char c : word) name += convert(c);
  }
  return name;
}

// Shortest first, ending with the key itself.
std::vector<std::string_view> suffixes_of(std::string_view key) {
  std::vector<std::string_view> suffixes;
  for (size_t at = key.size(); at > 0; --at) {
    if (key[at - 1] == '.') suffixes.push_back(key.substr(at));
  }
  suffixes.push_back(key);
  return suffixes;
}

}  // namespace

Words words_of(std::string_view name) {
  Words words;
  for (size_t at = 0; at < name.size(); ++at) {
    if (!is_in_word(name[at])) continue;
    if (starts_word(name, at)) words.emplace_back();
    words.back() += name[at];
  }
  return words;
}

std::string pascal_case(const Words& words) {
  std::string name;
  for (const std::string& word : words) {
    name += to_upper(word.front());
    name.append(word, 1);
  }
  return name;
}

std::string snake_case(const Words& words) { return join_with_underscores(words, to_lower); }

std::string upper_snake_case(const Words& words) { return join_with_underscores(words, to_upper); }

std::vector<std::string> shortest_suffixes(const std::vector<std::string>& keys) {
  std::map<std::string_view, size_t> uses;
  for (const std::string& key : keys) {
    for (const std::string_view suffix : suffixes_of(key)) ++uses[suffix];
  }
  std::vector<std::string> shortest;
  for (const std::string& key : keys) {
    for (const std::string_view suffix : suffixes_of(key)) {
      if (uses[suffix] == 1 || suffix.size() == key.size()) {
        shortest.emplace_back(suffix);
        break;
      }
    }
  }
  return shortest;
}

std::string Scope::claim(const std::string& wanted) {
  std::string name = wanted;
  for (size_t attempt = 1; !taken_.insert(name).second; ++attempt) {
    name = wanted + '_' + (attempt == 1 ? "" : std::to_string(attempt));
  }
  return name;
}

}  // namespace noderef::generate
