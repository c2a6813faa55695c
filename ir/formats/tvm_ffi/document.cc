#include "document.h"

#include <fmt/format.h>
#include <simdjson.h>

#include "noderef/text.h"

namespace noderef::ir::tvm_ffi {
namespace {

namespace ondemand = simdjson::ondemand;

template <class T>
T must(simdjson::simdjson_result<T> result) {
  if (result.error() == simdjson::MEMALLOC) throw std::bad_alloc();
  if (result.error() != simdjson::SUCCESS) malformed(simdjson::error_message(result.error()));
  return std::move(result).value_unsafe();
}

// The parser has no type for a bare NaN, so values are told apart by their first character.
char first_of(ondemand::value& value) {
  const std::string_view token = value.raw_json_token();
  return token.empty() ? '\0' : token[0];
}

Token read_token(ondemand::value value, std::string_view name = {}) {
  const char first = first_of(value);
  if (first == '"') return {name, must(value.get_string()), true};
  if (first == '[' || first == '{') malformed("its data nests deeper than any node's does");
  const std::string_view token = value.raw_json_token();
  return {name, token.substr(0, token.find_first_of(" \t\r\n"))};
}

template <class Visit>
void for_each_member(ondemand::object object, Visit visit) {
  for (auto item : object) {
    ondemand::field member = must(item);
    const std::string_view key = must(member.unescaped_key());
    visit(key, member.value());
  }
}

void read_data(ondemand::value& data, Row& row, std::vector<Token>& tokens) {
  row.first_token = tokens.size();
  if (first_of(data) == '[') {
    row.data = Row::Data::kList;
    for (auto item : must(data.get_array())) tokens.push_back(read_token(must(item)));
  } else if (first_of(data) == '{') {
    row.data = Row::Data::kObject;
    for_each_member(must(data.get_object()), [&](std::string_view name, ondemand::value& value) {
      tokens.push_back(read_token(value, name));
    });
  } else {
    row.data = Row::Data::kToken;
    tokens.push_back(read_token(data));
  }
  row.token_count = tokens.size() - row.first_token;
}

Row read_row(ondemand::value entry, std::vector<Token>& tokens) {
  if (first_of(entry) != '{') malformed("a node is an object with a 'type' and its 'data'");
  Row row;
  for_each_member(must(entry.get_object()), [&](std::string_view key, ondemand::value& value) {
    if (key == "type" && row.type.empty()) {
      if (first_of(value) != '"') malformed("its 'type' must be a string");
      row.type = must(value.get_string());
    } else if (key == "data" && row.data == Row::Data::kAbsent) {
      read_data(value, row, tokens);
    } else {
      malformed(fmt::format("a node has a 'type' and its 'data', and no {}", shown(key)));
    }
  });
  if (row.type.empty()) malformed("it has no 'type'");
  return row;
}

}  // namespace

struct Document::Parser {
  simdjson::padded_string text;
  ondemand::parser parser;
};

Document::Document(std::string_view text)
    : parser_(std::make_shared<Parser>(Parser{simdjson::padded_string(text), ondemand::parser()})) {
  // simdjson reports no failure to get the text's copy or its own buffer for strings. It does try
  // for the latter again when it parses.
  if (parser_->text.data() == nullptr ||
      parser_->parser.allocate(text.size()) == simdjson::MEMALLOC)
    throw std::bad_alloc();
  ondemand::document document = must(parser_->parser.iterate(parser_->text));
  for_each_member(must(document.get_object()), [&](std::string_view key, ondemand::value& value) {
    if (key == "root_index") {
      root = read_token(value);
    } else if (key == "nodes") {
      if (first_of(value) != '[') malformed("'nodes' must be a list");
      for (auto entry : must(value.get_array())) {
        try {
          rows.push_back(read_row(must(entry), tokens_));
        } catch (const Error& error) {
          throw error.at(fmt::format("node {}", rows.size()));
        }
      }
    } else if (key == "metadata") {
      check_syntax(must(simdjson::to_json_string(value)));
    } else {
      malformed(fmt::format("a tvm-ffi file has no member {}", shown(key)));
    }
  });
}

void check_syntax(std::string_view text) {
  // Digits of the same length keep the columns right.
  std::string masked(text);
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') in_string = !in_string;
    if (text[at] == '\\') ++at;
    for (const std::string_view word : {"NaN", "Infinity"}) {
      if (!in_string && text.substr(at).starts_with(word))
        masked.replace(at, word.size(), word.size(), '1');
    }
  }
  check(nr_json_check(masked.data(), masked.size()));
}

void malformed(const std::string& cause) { throw Error(NR_ERROR_FORMAT, cause); }

std::string shown(std::string_view text) {
  constexpr size_t kLongest = 80;
  String printed;
  check(nr_print(View(text).raw(), NR_PRINT_ONE_LINE, kLongest, printed.out()));
  return printed.str();
}

}  // namespace noderef::ir::tvm_ffi
