#include "types/spec.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <unordered_set>

#include "types/name_table.h"
#include "values/text.h"

namespace noderef::impl {
namespace {

struct KindFacts {
  std::string_view word;
  uint8_t size;
  uint8_t alignment;
  int64_t lowest = 0;
  int64_t highest = 0;
};

// By nr_kind.
constexpr std::array<KindFacts, 18> kKinds = {{
    {"bool", 1, 1},
    {"i8", 1, 1, INT8_MIN, INT8_MAX},
    {"i16", 2, 2, INT16_MIN, INT16_MAX},
    {"i32", 4, 4, INT32_MIN, INT32_MAX},
    {"i64", 8, 8, INT64_MIN, INT64_MAX},
    {"u8", 1, 1, 0, UINT8_MAX},
    {"u16", 2, 2, 0, UINT16_MAX},
    {"u32", 4, 4, 0, UINT32_MAX},
    {"u64", 8, 8, 0, INT64_MAX},
    {"f32", 4, 4},
    {"f64", 8, 8},
    {"dtype", 4, 2},
    {"device", 8, 4},
    {"Enum", 4, 4},
    {"pointer", 8, 8},
    {"str", 8, 8},
    {"", 8, 8},
    {"any", 16, 8},
}};

uint8_t kind_named(std::string_view word) {
  const auto* found = std::find_if(kKinds.begin(), kKinds.end(),
                                   [&](const KindFacts& kind) { return kind.word == word; });
  return found != kKinds.end() ? found - kKinds.begin() : ptrdiff_t{NR_KIND_OBJECT};
}

bool is_name_byte(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         static_cast<uint8_t>(c) >= 0x80;
}

constinit NameTable interned[2];  // By `by_key`.
constinit const nr_type no_type{};

// Recurses on the nesting of the text, which is limited. Needs the lock.
class SpecParser {
 public:
  SpecParser(std::string_view text, bool by_key) : text_(text), rest_(text), by_key_(by_key) {}

  const Spec& parse_all() {
    const Spec& spec = parse(1);
    take(' ');
    if (!rest_.empty()) expected("the end");
    return spec;
  }

 private:
  [[noreturn]] void expected(std::string_view what) const {
    fail(NR_ERROR_VALUE, "{} is not a spec: expected {} at position {}", in_quotes(text_), what,
         text_.size() - rest_.size());
  }

  bool take(char c) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void require(char c) {
    if (!take(c)) expected(fmt::format("'{}'", c));
  }

  std::string_view word() {
    take(' ');
    size_t size = 0;
    while (size < rest_.size() && (is_name_byte(rest_[size]) || rest_[size] == '.')) ++size;
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  std::string parse_enum(Spec& spec) {
    require('<');
    spec.key_text = word();
    if (!is_type_key(spec.key_text)) expected("the enum's name");
    require(':');
    std::string text = "Enum<" + spec.key_text;
    std::unordered_set<std::string_view> names;
    std::unordered_set<int32_t> values;
    int64_t next = 0;
    do {
      if (!names.empty() && take('>')) return text + '>';
      const std::string_view name = word();
      if (!is_identifier(name) || !names.insert(name).second) expected("a new member's name");
      if (name.size() > kLongestMemberName)
        expected(fmt::format("a name of at most {} bytes", kLongestMemberName));
      text += fmt::format("{}{}", names.size() == 1 ? ':' : ',', name);
      int64_t value = next;
      if (take('=')) {
        take(' ');
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        if (error != std::errc()) expected("a decimal number");
        rest_.remove_prefix(end - rest_.data());
      }
      if (!std::in_range<int32_t>(value) || !values.insert(static_cast<int32_t>(value)).second) {
        expected("a new value that fits in 32 bits");
      }
      if (value != next) text += fmt::format("={}", value);
      next = value + 1;
      spec.member_names.emplace_back(name);
      spec.member_list.push_back({nullptr, static_cast<int32_t>(value)});
    } while (take(','));
    require('>');
    return text + '>';
  }

  std::string parse_object(Spec& spec, std::string_view key, int depth) {
    if (!is_type_key(key)) expected("a kind or a type key");
    if (key == "String") expected("'str' in place of 'String'");
    spec.key_text = key;
    if (key != "Array" && key != "Map") return spec.key_text;
    const bool spelled = take('<');
    const auto part = [&] { return spelled ? &parse(depth + 1) : &parse_spec("any", by_key_); };
    if (key == "Map") {
      spec.map_key = part();
      if (spelled) require(',');
    }
    spec.item = part();
    if (spelled) require('>');
    return key == "Map" ? fmt::format("Map<{},{}>", spec.map_key->text, spec.item->text)
                        : fmt::format("Array<{}>", spec.item->text);
  }

  const Spec& parse(int depth) {
    if (depth > NR_MAX_SPEC_DEPTH) expected(fmt::format("at most {} levels", NR_MAX_SPEC_DEPTH));
    auto spec = std::make_unique<Spec>();
    const std::string_view first = word();
    spec->kind = kind_named(first);
    std::string text(first);
    if (spec->kind == NR_KIND_ENUM) text = parse_enum(*spec);
    if (spec->kind == NR_KIND_OBJECT) text = parse_object(*spec, first, depth);
    const bool optional = take('?');
    if (optional && spec->kind != NR_KIND_ANY) text += '?';
    spec->nullable = optional || spec->kind == NR_KIND_ANY;

    NameEntry& entry = interned[by_key_].open(text);
    if (entry.value == nullptr) {
      complete(*spec, entry.name.c_str());
      entry.value = spec.release();
    }
    return *static_cast<const Spec*>(entry.value.load());
  }

  void complete(Spec& spec, const char* text) const {
    spec.text = text;
    spec.stored_as = spec.nullable && spec.kind < NR_KIND_STRING ? uint8_t{NR_KIND_ANY} : spec.kind;
    spec.key = spec.key_text.empty() ? nullptr : spec.key_text.c_str();
    spec.by_key = by_key_;
    spec.matched = &no_type;
    spec.lowest = kKinds[spec.kind].lowest;
    spec.highest = kKinds[spec.kind].highest;
    for (uint32_t i = 0; i < spec.member_list.size(); ++i) {
      spec.member_list[i].name = spec.member_names[i].c_str();
      spec.members_by_name.push_back(i);
    }
    spec.members_by_value = spec.members_by_name;
    std::sort(spec.members_by_name.begin(), spec.members_by_name.end(),
              [&](uint32_t a, uint32_t b) { return spec.member_names[a] < spec.member_names[b]; });
    std::sort(spec.members_by_value.begin(), spec.members_by_value.end(),
              [&](uint32_t a, uint32_t b) {
                return spec.member_list[a].value < spec.member_list[b].value;
              });
    // All are made before any becomes immortal, so that a failure leaves none behind.
    const std::vector<Any> names(spec.member_names.begin(), spec.member_names.end());
    spec.member_strings.reserve(names.size());
    for (const Any& name : names) spec.member_strings.push_back(make_immortal(name.raw()));
    spec.members = spec.member_list.data();
    spec.member_count = spec.member_list.size();
  }

  std::string_view text_;
  std::string_view rest_;
  bool by_key_;
};

}  // namespace

ptrdiff_t Spec::member_named(std::string_view name) const {
  const auto found = std::partition_point(members_by_name.begin(), members_by_name.end(),
                                          [&](uint32_t i) { return member_names[i] < name; });
  return found != members_by_name.end() && member_names[*found] == name ? ptrdiff_t{*found} : -1;
}

ptrdiff_t Spec::member_valued(int64_t value) const {
  if (value >= 0 && static_cast<size_t>(value) < member_count && members[value].value == value) {
    return value;
  }
  const auto found = std::partition_point(members_by_value.begin(), members_by_value.end(),
                                          [&](uint32_t i) { return members[i].value < value; });
  return found != members_by_value.end() && members[*found].value == value ? ptrdiff_t{*found} : -1;
}

const Spec& parse_spec(std::string_view text, bool by_key) {
  if (const void* known = interned[by_key].find(text)) return *static_cast<const Spec*>(known);
  const RegistryLock lock;
  return SpecParser(text, by_key).parse_all();
}

uint32_t size_of_kind(uint8_t kind) { return kKinds[kind].size; }

uint32_t alignment_of_kind(uint8_t kind) { return kKinds[kind].alignment; }

bool is_identifier(std::string_view name) {
  if (name.empty() || (name[0] >= '0' && name[0] <= '9')) return false;
  if (!std::all_of(name.begin(), name.end(), is_name_byte) || !is_utf8(name)) return false;
  // U+0080 to U+00A0 are controls and a space.
  for (size_t at = name.find('\xC2'); at != std::string_view::npos;
       at = name.find('\xC2', at + 1)) {
    if (static_cast<uint8_t>(name[at + 1]) <= 0xA0) return false;
  }
  return true;
}

bool is_type_key(std::string_view key) {
  if (kind_named(key) != NR_KIND_OBJECT || key == "none") return false;
  for (size_t dot = key.find('.'); dot != std::string_view::npos; dot = key.find('.')) {
    if (!is_identifier(key.substr(0, dot))) return false;
    key.remove_prefix(dot + 1);
  }
  return is_identifier(key);
}

}  // namespace noderef::impl

nr_error* nr_spec_parse(const char* text, const nr_spec** out) {
  using namespace noderef::impl;
  return noderef::guard([&] { *need(out, "result pointer") = &parse_spec(need(text, "spec")); });
}
