#include "json/syntax.h"

#include <algorithm>
#include <unordered_set>

#include "json/document.h"
#include "values/errors.h"

namespace noderef::impl {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

// Another system's NaN or Infinity must not take the blame for a fault that comes after it.
std::string without_bare_floats(std::string_view text) {
  std::string masked(text);
  for (const std::string_view word : {"NaN", "Infinity"}) {
    for (size_t at = masked.find(word); at != std::string::npos; at = masked.find(word, at))
      masked.replace(at, word.size(), word.size(), '1');
  }
  return masked;
}

// Finds where values end, and nothing more.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  bool take(char c) {
    skip_space();
    if (at_ == text_.size() || text_[at_] != c) return false;
    ++at_;
    return true;
  }

  void require(bool holds) const {
    if (holds) return;
    check_json(without_bare_floats(text_));
    fail_at_offset(text_, at_, "this is not JSON");
  }

  void require_end() {
    skip_space();
    require(at_ == text_.size());
  }

  std::string_view value() {
    skip_space();
    const size_t start = at_;
    require(at_ < text_.size());
    if (text_[at_] != '"' && text_[at_] != '[' && text_[at_] != '{') {
      at_ = std::min(text_.find_first_of(",]}/ \t\r\n", at_), text_.size());
      require(at_ != start);
      return text_.substr(start, at_ - start);
    }
    size_t depth = 0;
    do {
      require(at_ < text_.size());
      const char c = text_[at_++];
      if (c == '"') skip_string();
      // Square and curly brackets differ in one bit.
      depth += ((c | 0x20) == '{' ? 1 : 0) - ((c | 0x20) == '}' ? 1 : 0);
    } while (depth != 0);
    return text_.substr(start, at_ - start);
  }

  // The last member's value, if the text ends as it would after an array. It is not read.
  std::string_view last_array() {
    skip_space();
    const size_t end = text_.find_last_not_of(kSpace);
    if (end <= at_ + 1 || text_.substr(end - 1, 2) != "]}" || text_[at_] != '[') return value();
    const size_t start = std::exchange(at_, end);
    return text_.substr(start, end - start);
  }

  size_t offset_of(std::string_view part) const { return part.data() - text_.data(); }

 private:
  void skip_space() {
    // Nearly every character is above the spaces, which spares a search.
    if (at_ < text_.size() && text_[at_] > ' ') return;
    at_ = std::min(text_.find_first_not_of(kSpace, at_), text_.size());
  }

  void skip_string() {
    size_t backslashes = 0;
    do {
      const size_t quote = text_.find('"', at_);
      require(quote != std::string_view::npos);
      backslashes = quote - 1 - text_.find_last_not_of('\\', quote - 1);
      at_ = quote + 1;
    } while (backslashes % 2 == 1);
  }

  std::string_view text_;
  size_t at_ = 0;
};

}  // namespace

void require_text_size(size_t size) {
  if (size > kMaxTextSize) fail(NR_ERROR_VALUE, "a file must be smaller than 4 GiB");
}

std::string_view file_content(std::string_view text) {
  require_text_size(text.size());
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      (text.size() >= 4 && (text[0] == '\0') != (text[1] == '\0') &&
       (text[2] == '\0') == (text[0] == '\0'))) {
    fail(NR_ERROR_FORMAT, "line 1: the text is UTF-16; save it as UTF-8");
  }
  if (text.find_first_not_of(kSpace) == std::string_view::npos)
    fail(NR_ERROR_FORMAT, "the text is empty");
  return text;
}

std::vector<Member> top_level_members(std::string_view text) {
  Scanner scanner(text);
  std::vector<Member> members;
  if (!scanner.take('{') || scanner.take('}')) return members;
  std::unordered_set<std::string> keys;
  do {
    const std::string_view raw = scanner.value();
    scanner.require(raw.starts_with('"') && scanner.take(':'));
    std::string key(raw.substr(1, raw.size() - 2));
    if (key.find('\\') != std::string::npos) {
      const Json decoded = Json::parse(raw, nullptr, false);
      scanner.require(decoded.is_string());
      key = decoded.get<std::string>();
    }
    if (!keys.insert(key).second) {
      fail_at_offset(text, scanner.offset_of(raw),
                     fmt::format("the key {} appears twice", in_quotes(key)));
    }
    // A graph file as it was written ends in its rows, which are nearly all of it.
    const bool rows = key == "nodes" && members.size() == 3 && members[0].key == "noderef";
    members.push_back({std::move(key), rows ? scanner.last_array() : scanner.value()});
  } while (scanner.take(','));
  scanner.require(scanner.take('}'));
  scanner.require_end();
  return members;
}

const Member* find_member(const std::vector<Member>& members, std::string_view key) {
  const auto found = std::find_if(members.begin(), members.end(),
                                  [&](const Member& member) { return member.key == key; });
  return found != members.end() ? &*found : nullptr;
}

void fail_at_offset(std::string_view text, size_t offset, std::string_view cause) {
  const std::string_view before = text.substr(0, offset);
  fail(NR_ERROR_FORMAT, "line {}, column {}: {}",
       std::count(before.begin(), before.end(), '\n') + 1, before.size() - before.rfind('\n'),
       cause);
}

}  // namespace noderef::impl

nr_error* nr_json_check(const char* text, size_t size) {
  using namespace noderef::impl;
  return noderef::guard([&] { check_json(file_content({need(text, size, "text"), size})); });
}
