#include "rust_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace noderef::generate::rust_names {
namespace {

// Further parts of a key go into the item's name.
constexpr size_t kMaxModuleDepth = 8;

constexpr std::string_view kKeywords =
    " abstract as async await become box break const continue do dyn else enum extern false final"
    " fn for gen if impl in let loop macro match mod move mut override priv pub ref return static"
    " struct trait true try type typeof unsafe unsized use virtual where while yield ";

// Rust refuses or warns about many other letters, or folds two spellings into one.
bool is_plain_letter(uint32_t point) {
  const bool is_latin = point >= 0xC0 && point <= 0xFF && point != 0xD7 && point != 0xF7;
  return point < 0x80 || is_latin || (point >= 0x4E00 && point <= 0x9FA5);
}

// Spells the other letters by their code points.
std::string plain_letters(std::string_view name) {
  std::string plain;
  while (!name.empty()) {
    const auto lead = static_cast<uint8_t>(name.front());
    const std::string_view letter = name.substr(0, std::max(1, std::countl_one(lead)));
    uint32_t point = lead & (0xFFU >> letter.size());
    for (const char next : letter.substr(1)) point = point << 6U | (next & 0x3FU);
    plain += is_plain_letter(point) ? std::string(letter) : fmt::format("u{:x}", point);
    name.remove_prefix(letter.size());
  }
  return plain;
}

Words identifier_words(std::string_view name) {
  Words words = words_of(plain_letters(name));
  if (words.empty()) return {"unnamed"};
  if (words[0][0] >= '0' && words[0][0] <= '9') words[0].insert(0, "n");
  return words;
}

}  // namespace

Scope new_scope() { return {"self", "Self", "super", "crate", "nr", "noderef", "Option"}; }

std::string claim_snake_case(Scope& scope, std::string_view name) {
  const std::string claimed = scope.claim(snake_case(identifier_words(name)));
  return kKeywords.find(' ' + claimed + ' ') == std::string_view::npos ? claimed : "r#" + claimed;
}

std::string claim_pascal_case(Scope& scope, std::string_view name) {
  return scope.claim(pascal_case(identifier_words(name)));
}

Item Items::place(std::string_view key) {
  ModulePath path;
  size_t dot = 0;
  while (path.size() < kMaxModuleDepth && (dot = key.find('.')) != std::string_view::npos) {
    Module& module = modules_[path];
    const auto [child, is_new] = module.children.try_emplace(std::string(key.substr(0, dot)));
    if (is_new) child->second = claim_snake_case(module.types, child->first);
    path.push_back(child->second);
    key.remove_prefix(dot + 1);
  }
  return {path, std::string(key)};
}

void Items::add_type(const std::string& key) {
  const Item placed = place(key);
  Scope& scope = modules_[placed.module].types;
  std::string name;
  // The derive macro adds NAMEBuilder.
  do {
    name = claim_pascal_case(scope, placed.name);
  } while (scope.claim(name + "Builder") != name + "Builder");
  types_[key] = {placed.module, name};
}

void Items::add_enum(const std::string& key) {
  Item& item = enums_[key] = place(key);
  item.name = claim_pascal_case(modules_[item.module].types, item.name);
}

Item Items::add_function(const std::string& name) {
  Item item = place(name);
  item.name = claim_snake_case(modules_[item.module].functions, item.name);
  return item;
}

std::string path_to(const Item& item, const ModulePath& from) {
  const auto [down, up] = std::ranges::mismatch(item.module, from);
  std::string path;
  for (auto step = up; step != from.end(); ++step) path += "super::";
  for (auto step = down; step != item.module.end(); ++step) path += *step + "::";
  return path + item.name;
}

}  // namespace noderef::generate::rust_names
