#include "json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "errors.h"
#include "noderef/array.h"
#include "noderef/file.h"
#include "noderef/map.h"
#include "noderef/print.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

using Value = nlohmann::ordered_json;

constexpr int kDeepestArgument = 100;

std::shared_ptr<Value> hold(Value value) { return std::make_shared<Value>(std::move(value)); }

// Refuses nesting that to_any could not follow, and integers that the parser would round.
class ArgumentCheck : public nlohmann::json_sax<Value> {
 public:
  bool number_float(double, const std::string& text) override {
    if (text.find_first_of(".eE") == std::string::npos) fail("{} does not fit in 64 bits", text);
    return true;
  }
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(int64_t) override { return true; }
  bool number_unsigned(uint64_t) override { return true; }
  bool string(std::string&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool key(std::string&) override { return true; }
  bool start_object(size_t) override { return enter(); }
  bool start_array(size_t) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }
  bool parse_error(size_t, const std::string&, const Value::exception&) override { return false; }

 private:
  bool enter() {
    if (++depth_ > kDeepestArgument) {
      fail("nested more than {} deep. Put the value in a file, and pass @FILE.", kDeepestArgument);
    }
    return true;
  }
  bool leave() { return depth_-- > 0; }

  int depth_ = 0;
};

Any to_any(const Value& json) {
  if (json.is_null()) return nullptr;
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_unsigned()) return json.get<uint64_t>();
  if (json.is_number_integer()) return json.get<int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.contains("$type")) return loads(json.dump());
  if (json.is_array()) {
    std::vector<Any> items;
    for (const Value& item : json) items.push_back(to_any(item));
    return Array<Any>(std::move(items));
  }
  std::vector<Map<Any, Any>::Entry> entries;
  for (const auto& member : json.items()) entries.push_back({member.key(), to_any(member.value())});
  return Map<Any, Any>(entries);
}

const char* type_name_of(const nr_any& value) {
  switch (value.kind) {
    case NR_OBJECT: return nr_type_of(value.as.object)->key;
    case NR_FLOAT: return "f64";
    case NR_DTYPE: return "dtype";
    case NR_DEVICE: return "device";
    default: return "pointer";
  }
}

}  // namespace

Json::Json(bool flag) : value_(hold(flag)) {}
Json::Json(size_t count) : value_(hold(count)) {}
Json::Json(const char* text) : value_(text != nullptr ? hold(text) : hold(nullptr)) {}
Json::Json(std::string_view text) : value_(hold(text)) {}
Json::Json(const std::vector<std::string>& texts) : value_(hold(texts)) {}

Json Json::object(std::initializer_list<Member> members) {
  Json json(hold(Value::object()));
  for (const auto& [key, value] : members) json.set(key, value);
  return json;
}

Json Json::array() { return Json(hold(Value::array())); }

Json Json::counts(const std::vector<std::pair<std::string, size_t>>& distinct_keys) {
  // Setting them one by one would search the earlier keys each time.
  return Json(hold(Value::object_t(distinct_keys.begin(), distinct_keys.end())));
}

Json Json::summary(const nr_any& value) {
  if (value.kind == NR_NONE) return Json(hold(nullptr));
  if (value.kind == NR_BOOL) return value.as.integer != 0;
  if (value.kind == NR_INT) return Json(hold(value.as.integer));
  if (value.kind == NR_UINT) return Json(hold(value.as.bits));
  if (value.kind == NR_FLOAT && std::isfinite(value.as.real)) return Json(hold(value.as.real));
  if (value.kind == NR_STRING) return Traits<String>::read(value).view();
  return object({{"$type", type_name_of(value)}, {"text", print_brief(value)}});
}

Json Json::literal(const nr_any& value) {
  Value parsed = Value::parse(print_brief(value), nullptr, false);
  return parsed.is_discarded() ? summary(value) : Json(hold(std::move(parsed)));
}

void Json::set(const std::string& key, const Json& value) { (*value_)[key] = *value.value_; }

void Json::push(const Json& item) { value_->push_back(*item.value_); }

void Json::print() const {
  // ASCII keeps control characters from a terminal. A file's name need not be UTF-8.
  write_line(value_->dump(2, ' ', true, Value::error_handler_t::replace));
}

Any parse_json(const std::string& text) {
  ArgumentCheck limits;
  if (!Value::sax_parse(text, &limits)) return {adopt, nr_absent()};
  // This parser would keep the last of two equal keys.
  check(nr_json_check(text.data(), text.size()));
  return to_any(Value::parse(text));
}

}  // namespace noderef::cli
