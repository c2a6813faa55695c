#include "go_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "noderef/error.h"

namespace noderef::generate::golang {
namespace {

constexpr std::string_view kKeywords[] = {
    "break",  "case",  "chan",      "const",      "continue", "default", "defer",
    "else",   "for",   "func",      "go",         "goto",     "if",      "import",
    "map",    "range", "interface", "package",    "return",   "select",  "struct",
    "switch", "type",  "var",       "fallthrough"};

// Go takes only letters in a name. These blocks of Latin, Greek, Cyrillic, kana, Han and Hangul
// hold nothing else; other characters are spelled by number.
bool is_letter(unsigned point) {
  constexpr std::pair<unsigned, unsigned> kLetters[] = {
      {0xC0, 0xD6},   {0xD8, 0xF6},     {0xF8, 0x24F},    {0x391, 0x3A1},   {0x3A3, 0x3CE},
      {0x400, 0x481}, {0x3041, 0x3096}, {0x30A1, 0x30FA}, {0x4E00, 0x9FA5}, {0xAC00, 0xD7A3}};
  return std::ranges::any_of(
      kLetters, [&](const auto& block) { return point >= block.first && point <= block.second; });
}

std::string letters_only(std::string_view name) {
  std::string result;
  while (!name.empty()) {
    const auto lead = static_cast<unsigned char>(name.front());
    const auto size = static_cast<unsigned>(std::max(1, std::countl_one(lead)));
    const std::string_view character = name.substr(0, size);
    unsigned point = lead & (0x7FU >> size);
    for (const char next : character.substr(1)) point = point << 6U | (next & 0x3FU);
    result +=
        size == 1 || is_letter(point) ? std::string(character) : fmt::format("U{:04X}", point);
    name.remove_prefix(character.size());
  }
  return result;
}

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

}  // namespace

std::string exported(std::string_view name) {
  const std::string result = letters_only(pascal_case(words_of(name)));
  return !result.empty() && is_capital(result.front()) ? result : "X" + result;
}

std::string unexported(std::string_view name) {
  std::string result = exported(name);
  result.front() += 'a' - 'A';
  return result;
}

Scope method_scope() {
  // fmt calls the first three, and go vet expects the others to have their usual signatures.
  return {"Error",         "GoString",     "String",     "GobDecode",  "GobEncode",
          "MarshalJSON",   "MarshalXML",   "ReadByte",   "ReadRune",   "Seek",
          "UnmarshalJSON", "UnmarshalXML", "UnreadByte", "UnreadRune", "WriteByte"};
}

Scope parameter_scope() {
  // The names that the bodies of generated functions use.
  Scope scope = {"any",   "append", "bool",   "byte",   "err",  "float32", "float64",
                 "int16", "int32",  "int64",  "int8",   "more", "noderef", "string",
                 "uint",  "uint16", "uint32", "uint64", "uint8"};
  for (const std::string_view keyword : kKeywords) scope.reserve(keyword);
  return scope;
}

void check_package_name(const std::string& name) {
  constexpr std::string_view kAllowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  if (name.find_first_not_of(kAllowed) != std::string::npos || name == "_" || name.front() <= '9' ||
      std::ranges::count(kKeywords, name) != 0) {
    throw Error(NR_ERROR_VALUE,
                fmt::format("{} cannot name a Go package: use an ASCII identifier that is not a "
                            "keyword",
                            literal(name)));
  }
}

std::string literal(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = byte >= ' ' && byte <= '~' && c != '"' && c != '\\';
    result += plain ? std::string(1, c) : fmt::format("\\x{:02x}", byte);
  }
  return result + '"';
}

std::string doc_comment(std::string_view text) {
  // gofmt rewrites what looks like a heading, a list or a link's target, each of which needs a
  // paragraph of its own, and doubled quotes. go vet takes the last two for build constraints.
  std::string paragraph(text);
  std::ranges::replace(paragraph, '\n', ' ');
  replace_all(paragraph, "``", "\"");
  replace_all(paragraph, "''", "\"");
  replace_all(paragraph, "+build", "+ build");
  replace_all(paragraph, "go:build", "go: build");
  // gofmt trims every kind of space from the end of a line.
  for (const std::string_view space :
       {"\u00A0", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006",
        "\u2007", "\u2008", "\u2009", "\u200A", "\u202F", "\u205F", "\u3000"}) {
    replace_all(paragraph, space, " ");
  }
  return comment(paragraph, "// ");
}

}  // namespace noderef::generate::golang
