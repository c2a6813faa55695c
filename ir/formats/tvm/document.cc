#include "formats/tvm/document.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "formats/tvm/scalars.h"

namespace noderef::ir::tvm {
namespace {

namespace dom = simdjson::dom;

// TVM's writer leaves most control characters in strings as they are, which JSON forbids.
std::string with_controls_escaped(std::string_view text) {
  std::string escaped;
  escaped.reserve(text.size());
  bool in_string = false;
  bool after_backslash = false;
  for (const char letter : text) {
    if (in_string && static_cast<unsigned char>(letter) < 0x20) {
      escaped += fmt::format("\\u{:04x}", static_cast<int>(letter));
    } else {
      escaped += letter;
    }
    if (letter == '"' && !after_backslash) in_string = !in_string;
    after_backslash = letter == '\\' && !after_backslash;
  }
  return escaped;
}

dom::element parse(dom::document& document, std::string_view text) {
  dom::parser parser;
  dom::element top;
  auto error = parser.parse_into_document(document, text.data(), text.size()).get(top);
  std::string escaped;
  if (error == simdjson::UNESCAPED_CHARS) {
    text = escaped = with_controls_escaped(text);
    error = parser.parse_into_document(document, text.data(), text.size()).get(top);
  }
  if (error == simdjson::SUCCESS) return top;
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error != simdjson::CAPACITY) check(nr_json_check(text.data(), text.size()));
  fail(simdjson::error_message(error));
}

template <class T>
T expect(dom::element element, std::string_view name, const char* kind) {
  T value;
  if (element.get(value) != simdjson::SUCCESS)
    fail(fmt::format("{} must be {}", quoted(name), kind));
  return value;
}

// The members of a JSON object, in the order of `names`.
template <size_t kCount>
auto members_of(dom::object object, const std::string_view (&names)[kCount]) {
  std::array<std::optional<dom::element>, kCount> members;
  for (const auto [name, value] : object) {
    const auto place = static_cast<size_t>(std::ranges::find(names, name) - names);
    if (place == kCount) fail("unknown member " + quoted(name));
    if (members[place]) fail(quoted(name) + " is given twice");
    members[place] = value;
  }
  return members;
}

Version version_of(dom::element top) {
  std::string_view stamp;
  if (top["attrs"]["tvm_version"].get(stamp) != simdjson::SUCCESS || !stamp.starts_with("0.")) {
    return {};
  }
  Version version;
  std::from_chars(stamp.data() + 2, stamp.data() + stamp.size(), version.minor);
  version.is_dev = stamp.find("dev") != stamp.npos;
  const auto refuse = [&](const char* advice) {
    fail(fmt::format("saved by TVM {}, but the supported versions are 0.8 to 0.19. {}",
                     quoted(stamp), advice));
  };
  if (version.minor < 8) refuse("Load it with one of those, which upgrades it, and save it again");
  // 0.20 still writes this dialect, and its dev builds are 0.19's successors.
  if (version.minor > 20) refuse("TVM 0.21 changed the format");
  return version;
}

}  // namespace

class Document::Parser {
 public:
  explicit Parser(Document& document) : document_(document) {}

  void read(dom::element top) {
    document_.version = version_of(top);
    const auto [root, nodes, tensors, stamp] =
        members_of(expect<dom::object>(top, "the file", "an object"),
                   {"root", "nodes", "b64ndarrays", "attrs"});
    if (!root || !nodes) fail(R"(a TVM file needs "root" and "nodes")");
    const auto rows = expect<dom::array>(*nodes, "nodes", "an array");
    // The array's own size saturates at 2^24.
    for ([[maybe_unused]] const dom::element row : rows) ++row_count_;
    document_.root = row_number(*root, "root");
    document_.rows.reserve(row_count_);
    for (const dom::element row : rows) {
      try {
        document_.rows.push_back(read_row(row));
      } catch (const Error& error) {
        throw error.at(fmt::format("node {}", document_.rows.size()));
      }
    }
    if (!tensors) return;
    for (const dom::element tensor : expect<dom::array>(*tensors, "b64ndarrays", "an array")) {
      document_.tensors.push_back(expect<std::string_view>(tensor, "b64ndarrays", "all strings"));
    }
  }

 private:
  uint32_t row_number(dom::element element, std::string_view name) const {
    int64_t number = 0;
    if (element.get(number) != simdjson::SUCCESS) {
      fail(quoted(name) + " holds something that is not a node's number");
    }
    if (number < 0 || number >= row_count_) {
      fail(fmt::format("{} refers to node {}, but the file has {} nodes", quoted(name), number,
                       row_count_));
    }
    return static_cast<uint32_t>(number);
  }

  // Appends to a list, and returns what was appended.
  template <class T, class Items, class Read>
  static Slice append(std::vector<T>& list, const Items& items, Read read) {
    const size_t start = list.size();
    for (const auto item : items) list.push_back(read(item));
    return {static_cast<uint32_t>(start), static_cast<uint32_t>(list.size() - start)};
  }

  Row read_row(dom::element element) {
    dom::object object;
    if (element.get(object) != simdjson::SUCCESS) fail("expected an object");
    const auto [type_key, attrs, data, repr_str, keys, repr_b64] =
        members_of(object, {"type_key", "attrs", "data", "repr_str", "keys", "repr_b64"});
    if (!type_key) fail("\"type_key\" is missing");
    if (repr_str && repr_b64) fail(R"(it has both "repr_str" and "repr_b64")");

    Row row;
    row.type_key = expect<std::string_view>(*type_key, "type_key", "a string");
    if (repr_str) row.repr = expect<std::string_view>(*repr_str, "repr_str", "a string");
    if (repr_b64) row.repr = expect<std::string_view>(*repr_b64, "repr_b64", "a string");
    row.repr_is_base64 = repr_b64.has_value();
    row.has_repr = repr_str || repr_b64;
    if (attrs) {
      row.attrs =
          append(document_.attrs_, expect<dom::object>(*attrs, "attrs", "an object"),
                 [](dom::key_value_pair field) -> Attr {
                   return {field.key, expect<std::string_view>(field.value, field.key,
                                                               "a string, as every field is")};
                 });
    }
    if (keys) {
      row.keys = append(document_.attrs_, expect<dom::array>(*keys, "keys", "an array"),
                        [](dom::element key) -> Attr {
                          return {expect<std::string_view>(key, "keys", "all strings"), {}};
                        });
    }
    if (data) {
      row.data = append(document_.data_, expect<dom::array>(*data, "data", "an array"),
                        [this](dom::element item) { return row_number(item, "data"); });
    }
    return row;
  }

  Document& document_;
  uint32_t row_count_ = 0;
};

Document::Document(std::string_view text) {
  const auto parsed = std::make_shared<dom::document>();
  Parser(*this).read(parse(*parsed, text));
  strings_ = parsed;
}

}  // namespace noderef::ir::tvm
