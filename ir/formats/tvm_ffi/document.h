// A tvm-ffi file, parsed but not yet understood: only a type's fields tell a number from a
// reference.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace noderef::ir::tvm_ffi {

// A JSON value that holds no others.
struct Token {
  std::string_view name;  // In an object.
  std::string_view text;  // A string's content, or else the token as it stands, such as NaN.
  bool is_string = false;
};

// An entry of "nodes".
struct Row {
  enum class Data : uint8_t { kAbsent, kToken, kList, kObject };

  std::string_view type;
  Data data = Data::kAbsent;
  uint32_t first_token = 0;
  uint32_t token_count = 0;
};

class Document {
 public:
  explicit Document(std::string_view text);

  std::span<const Token> tokens(const Row& row) const {
    return std::span(tokens_).subspan(row.first_token, row.token_count);
  }

  Token root;
  std::vector<Row> rows;

 private:
  struct Parser;

  std::vector<Token> tokens_;
  std::shared_ptr<Parser> parser_;  // What the views point into.
};

// Fails with the cause and the line unless the text is JSON, apart from bare NaN and Infinity.
void check_syntax(std::string_view text);

[[noreturn]] void malformed(const std::string& cause);

// Text from the file, made short and safe for a message.
std::string shown(std::string_view text);

}  // namespace noderef::ir::tvm_ffi
