#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>

#include "document.h"
#include "format.h"
#include "noderef/map.h"
#include "noderef/node.h"

namespace noderef::ir::tvm_ffi {
namespace {

std::string described(const Token& token) {
  if (token.is_string) return "the string " + shown(token.text);
  const std::string text = shown(token.text);
  return text.substr(1, text.size() - (text.ends_with('"') ? 2 : 1));
}

[[noreturn]] void unexpected(const char* wanted, const Token& token) {
  throw Error(NR_ERROR_TYPE, fmt::format("expected {}, got {}", wanted, described(token)));
}

template <class Number>
Number number_of(const Token& token, const char* wanted) {
  Number number{};
  const auto [end, error] = std::from_chars(token.text.begin(), token.text.end(), number);
  if (token.is_string || end != token.text.end() || error == std::errc::invalid_argument)
    unexpected(wanted, token);
  if (error != std::errc())
    throw Error(NR_ERROR_OVERFLOW,
                fmt::format("{} is out of range for {}", described(token), wanted));
  return number;
}

int64_t integer_of(const Token& token) { return number_of<int64_t>(token, "an int"); }

// This takes NaN, Infinity and -Infinity too.
double real_of(const Token& token) { return number_of<double>(token, "a float"); }

bool bool_of(const Token& token) {
  if (token.is_string || (token.text != "true" && token.text != "false"))
    unexpected("a bool", token);
  return token.text == "true";
}

std::string_view text_of(const Token& token) {
  if (!token.is_string) unexpected("a string", token);
  return token.text;
}

Bytes bytes_of(const Token& token) {
  const std::string_view text = text_of(token);
  nr_bytes* bytes = nullptr;
  check(nr_base64_decode(text.data(), text.size(), &bytes));
  return {adopt, bytes};
}

Any inline_value(const nr_spec* spec, const Token& token) {
  switch (spec->kind) {
    case NR_KIND_BOOL: return bool_of(token);
    case NR_KIND_DTYPE: return DataType::parse(text_of(token));
    case NR_KIND_F32:
    case NR_KIND_F64: return real_of(token);
    default: return integer_of(token);
  }
}

// What a row's "type" names.
struct Kind {
  enum Form : uint8_t { kNone, kToken, kIntegers, kArray, kMap, kNode };

  Form form;
  Any (*from_token)(const Token&) = nullptr;
  const nr_type* type = nullptr;
  std::unordered_map<std::string_view, const nr_field*> fields = {};
};

std::unordered_map<std::string_view, Kind> builtin_kinds() {
  const auto token = [](Any (*read)(const Token&)) { return Kind{Kind::kToken, read}; };
  return {
      {"None", {Kind::kNone}},
      {"bool", token([](const Token& t) -> Any { return bool_of(t); })},
      {"int", token([](const Token& t) -> Any { return integer_of(t); })},
      {"float", token([](const Token& t) -> Any { return real_of(t); })},
      {"DataType", token([](const Token& t) -> Any { return DataType::parse(text_of(t)); })},
      {"ffi.String", token([](const Token& t) -> Any { return text_of(t); })},
      {"ffi.Bytes", token([](const Token& t) -> Any { return bytes_of(t); })},
      {"ffi.Tensor",
       token([](const Token& t) -> Any { return tensor_from_blob(bytes_of(t).view()); })},
      {"Device", {Kind::kIntegers}},
      {"ffi.Shape", {Kind::kIntegers}},
      {"ffi.Array", {Kind::kArray}},
      {"ffi.List", {Kind::kArray}},
      {"ffi.Map", {Kind::kMap}},
      {"ffi.Dict", {Kind::kMap}},
  };
}

Kind declared_kind(std::string_view key) {
  if (key.find('\0') != std::string_view::npos) malformed("its type holds a NUL");
  Kind kind{Kind::kNode};
  try {
    kind.type = find_type(std::string(key).c_str());
  } catch (const Error& error) {
    throw Error(error.kind(), fmt::format("{} A tvm-ffi file does not describe its types, so load "
                                          "their plugin or schema",
                                          error.what()));
  }
  const std::span fields(kind.type->fields, kind.type->field_count);
  for (const nr_field* field : fields) kind.fields.emplace(field->name, field);
  for (const nr_field* field : fields) {
    if (field->was != nullptr) kind.fields.emplace(field->was, field);
  }
  return kind;
}

// Builds the rows that the root reaches, in whatever order they stand.
class Reader {
 public:
  explicit Reader(std::string_view text)
      : document_(text),
        values_(document_.rows.size(), Any(adopt, nr_absent())),
        started_(document_.rows.size()) {}

  Any run() {
    try {
      const size_t root = row_named_by(document_.root);
      open(root);
      while (!frames_.empty()) step();
      return values_[root];
    } catch (const Error& error) {
      throw error.at(place());
    }
  }

 private:
  struct Frame {
    size_t row;
    const Kind* kind = nullptr;
    size_t next = 0;                  // The first token that is not yet among `parts_`.
    const nr_field* field = nullptr;  // That token's, for errors.
  };

  std::string place() const {
    if (frames_.empty()) return "root_index";
    const Frame& frame = frames_.back();
    if (frame.field == nullptr) return fmt::format("node {}", frame.row);
    return fmt::format("node {} ({}), field '{}'", frame.row, frame.kind->type->key,
                       frame.field->name);
  }

  size_t row_named_by(const Token& token) const {
    const auto row = number_of<int64_t>(token, "the number of a node");
    if (row < 0 || row >= std::ssize(values_))
      malformed(fmt::format("it refers to node {}, but there are {}", row, values_.size()));
    return row;
  }

  void open(size_t index) {
    if (started_[index]) malformed(fmt::format("it refers to node {}, which makes a cycle", index));
    started_[index] = true;
    frames_.push_back({index});
    const Row& row = document_.rows[index];
    auto known = kinds_.find(row.type);
    if (known == kinds_.end()) known = kinds_.emplace(row.type, declared_kind(row.type)).first;
    const Kind& kind = *(frames_.back().kind = &known->second);
    const auto require = [&](Row::Data data, const char* wanted) {
      if (row.data != data) malformed(fmt::format("the data of {} must be {}", row.type, wanted));
    };
    switch (kind.form) {
      case Kind::kNone: return require(Row::Data::kAbsent, "left out");
      case Kind::kToken: return require(Row::Data::kToken, "one value");
      case Kind::kNode: return require(Row::Data::kObject, "an object of its fields");
      default: return require(Row::Data::kList, "a list");
    }
  }

  static const nr_field* field_named(const Kind& kind, std::string_view name) {
    if (const auto found = kind.fields.find(name); found != kind.fields.end()) return found->second;
    // For the usual message, which suggests a name.
    const nr_field* unused = nullptr;
    check(nr_type_field(kind.type, std::string(name).c_str(), &unused));
    malformed("a field's name holds a NUL");
  }

  // Goes on with the innermost row, until it needs another one or is done.
  void step() {
    Frame& frame = frames_.back();
    const Kind& kind = *frame.kind;
    const Row& row = document_.rows[frame.row];
    const std::span<const Token> tokens = document_.tokens(row);
    for (; frame.next < tokens.size(); ++frame.next, frame.field = nullptr) {
      const Token& token = tokens[frame.next];
      if (kind.form == Kind::kNode) frame.field = field_named(kind, token.name);
      if (kind.form == Kind::kToken) {
        parts_.push_back(kind.from_token(token));
      } else if (kind.form == Kind::kIntegers) {
        parts_.emplace_back(integer_of(token));
      } else if (frame.field != nullptr && is_inline(frame.field->spec)) {
        parts_.push_back(inline_value(frame.field->spec, token));
      } else if (const size_t child = row_named_by(token); values_[child].kind() != NR_ABSENT) {
        parts_.push_back(values_[child]);
      } else {
        return open(child);
      }
    }
    values_[frame.row] = build(kind, row, std::span(parts_).last(tokens.size()));
    parts_.resize(parts_.size() - tokens.size());
    frames_.pop_back();
  }

  Any build(const Kind& kind, const Row& row, std::span<const Any> parts) {
    if (kind.form == Kind::kNone) return nullptr;
    if (kind.form == Kind::kToken) return parts[0];
    if (kind.form == Kind::kNode) return build_node(kind, document_.tokens(row), parts);
    if (kind.form == Kind::kMap) return build_map(parts);
    if (row.type != "Device") return Array<Any>(parts.data(), parts.size());
    if (parts.size() != 2) malformed("a device is a type and an id");
    return Device{parts[0].as<int32_t>(), parts[1].as<int32_t>()};
  }

  Any build_node(const Kind& kind, std::span<const Token> tokens, std::span<const Any> parts) {
    fields_.assign(kind.type->field_count, nr_absent());
    for (size_t i = 0; i < parts.size(); ++i) {
      const nr_field* field = field_named(kind, tokens[i].name);
      if (fields_[field->index].kind != NR_ABSENT)
        malformed(fmt::format("it has the field '{}' twice", field->name));
      fields_[field->index] = parts[i].raw();
    }
    nr_object* node = nullptr;
    check(nr_make_positional(kind.type, fields_.data(), fields_.size(), NR_BORROW, &node));
    return Object(adopt, node);
  }

  static Any build_map(std::span<const Any> parts) {
    if (parts.size() % 2 != 0) malformed("the map's last key has no value");
    nr_map* raw = nullptr;
    check(nr_map_make(reinterpret_cast<const nr_entry*>(parts.data()), parts.size() / 2, NR_BORROW,
                      &raw));
    Map<Any, Any> map(adopt, raw);
    // tvm-ffi tells objects apart by address, so it can hold keys that would be one key here.
    if (map.size() != parts.size() / 2) malformed("two of the map's keys are equal");
    return map;
  }

  Document document_;
  std::unordered_map<std::string_view, Kind> kinds_ = builtin_kinds();
  std::vector<Any> values_;  // By row. NR_ABSENT until it is built.
  std::vector<bool> started_;
  std::vector<Frame> frames_;
  std::vector<Any> parts_;  // The values of the open rows' finished tokens.
  std::vector<nr_any> fields_;
};

}  // namespace

Any read(std::string_view text) {
  try {
    return Reader(text).run();
  } catch (const Error&) {
    // Bad syntax can show as any other fault.
    check_syntax(text);
    throw;
  }
}

}  // namespace noderef::ir::tvm_ffi
