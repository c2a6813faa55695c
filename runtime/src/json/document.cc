#include "json/document.h"

#include <deque>
#include <unordered_set>

#include "json/syntax.h"
#include "values/errors.h"

namespace noderef::impl {
namespace {

// Tells the handler how far the parser has read, which its events do not.
struct TrackedPosition {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char& operator*() const { return *at; }
  TrackedPosition& operator++() {
    *reached = ++at;
    return *this;
  }
  bool operator==(const TrackedPosition& other) const { return at == other.at; }

  const char* at;
  const char** reached;
};

enum class Task { kBuildTree, kCheckSyntax, kCheckKeys };

// Receives the parser's events.
class Handler {
 public:
  Handler(std::string_view text, Task task)
      : text_(text), reached_(text.begin()), task_(task), keeps_(task == Task::kBuildTree) {}

  Json parse() {
    Json::sax_parse(TrackedPosition{text_.begin(), &reached_}, {text_.end(), &reached_}, this);
    // The parser takes a NUL for the end.
    if (text_[position() - 1] == '\0') fail_here("there is a NUL byte");
    return std::move(result_);
  }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(int64_t value) { return add(value); }
  bool number_unsigned(uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& token) {
    // The parser rounds an integer that it cannot hold.
    if (keeps_ && token.find_first_not_of("-0123456789") == std::string::npos) {
      fail_at_offset(text_, position() - token.size(),
                     fmt::format("the int {} does not fit in 64 bits", in_quotes(token)));
    }
    return add(value);
  }
  bool string(std::string& value) { return add(keeps_ ? Json(std::move(value)) : Json()); }
  bool binary(Json::binary_t&) { return false; }
  bool start_object(size_t) { return open(); }
  bool start_array(size_t) { return open(); }

  bool key(std::string& name) {
    if (!open_.back().keys.insert(name).second) {
      fail_here(fmt::format("the key {} appears twice", in_quotes(name)));
    }
    if (keeps_) open_.back().members.emplace_back(std::move(name), nullptr);
    return true;
  }

  bool end_object() { return close(object_of(std::move(open_.back().members))); }
  bool end_array() { return close(std::move(open_.back().items)); }

  bool parse_error(size_t, const std::string& token, const Json::exception& error) {
    if (task_ == Task::kCheckKeys) return false;
    const std::string_view message = error.what();
    const std::string_view before = text_.substr(0, position() - 1);
    const size_t previous = before.find_last_not_of(" \t\r\n");
    const char last = text_[position() - 1];
    const bool ends_in_token =
        position() == text_.size() && !open_.empty() && last != ']' && last != '}';
    if (ends_in_token || message.find("unexpected end of input") != std::string_view::npos ||
        (message.find("missing closing quote") != std::string_view::npos)) {
      fail_here("the text ends too early: is the file truncated?");
    }
    if (message.find("invalid string") == std::string_view::npos) {
      if (last == '/' || last == '#') fail_here("JSON has no comments");
      if (last == '\'') fail_here("JSON strings take double quotes");
      if ((last == ']' || last == '}') && previous != std::string_view::npos &&
          before[previous] == ',') {
        fail_at_offset(text_, previous, "JSON allows no trailing comma");
      }
      if (last == 'N' || last == 'I') fail_here("JSON has no bare NaN or Infinity");
    }
    // The library's text is "[id] ... - CAUSE; last read: 'TOKEN'; expected WHAT".
    const size_t dash = message.find(" - ");
    const std::string_view cause =
        message.substr(dash != std::string_view::npos ? dash + 3 : message.find("] ") + 2);
    const std::string_view shown =
        std::string_view(token).substr(token.size() - std::min<size_t>(token.size(), 20));
    fail_here(
        fmt::format("{}, near {}",
                    cause.substr(0, std::min(cause.find("; last read"), cause.find(" parsing '"))),
                    in_quotes(shown)));
  }

 private:
  struct Open {
    std::unordered_set<std::string> keys;
    std::vector<std::pair<std::string, Json>> members;
    Json::array_t items;
  };

  size_t position() const { return std::max<size_t>(reached_ - text_.data(), 1); }

  [[noreturn]] void fail_here(std::string_view cause) const {
    fail_at_offset(text_, position() - 1, cause);
  }

  bool open() {
    // Other systems' files may nest further than a tree that is kept.
    const size_t limit = keeps_ ? kMaxJsonDepth : 100'000;
    if (open_.size() == limit) {
      fail_here(fmt::format("the nesting is deeper than {} levels: use graph form for deep values",
                            limit));
    }
    open_.emplace_back();
    return true;
  }

  bool close(Json value) {
    open_.pop_back();
    return add(std::move(value));
  }

  bool add(Json value) {
    if (!keeps_) return true;
    if (open_.empty()) {
      result_ = std::move(value);
    } else if (!open_.back().members.empty()) {
      open_.back().members.back().second = std::move(value);
    } else {
      open_.back().items.push_back(std::move(value));
    }
    return true;
  }

  std::string_view text_;
  const char* reached_;
  Task task_;
  bool keeps_;
  std::deque<Open> open_;
  Json result_;
};

}  // namespace

Json parse_document(std::string_view text) { return Handler(text, Task::kBuildTree).parse(); }

void check_json(std::string_view text) { Handler(text, Task::kCheckSyntax).parse(); }

void check_distinct_keys(std::string_view text) { Handler(text, Task::kCheckKeys).parse(); }

Json object_of(std::vector<std::pair<std::string, Json>> members) {
  Json object = Json::object();
  auto& stored = object.get_ref<Json::object_t&>();
  stored.reserve(members.size());
  for (auto& [key, value] : members) stored.emplace_back(std::move(key), std::move(value));
  return object;
}

String document_text(const Json& document) { return document.dump(2) + "\n"; }

std::string describe_json(const Json& value) {
  if (value.is_structured()) return value.is_array() ? "a list" : "an object";
  return value.is_string() ? "the string " + in_quotes(value.get_ref<const std::string&>())
                           : value.dump();
}

}  // namespace noderef::impl
