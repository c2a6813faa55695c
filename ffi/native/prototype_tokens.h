// Splits a C prototype into words and signs.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "noderef/error.h"

namespace noderef::native {

class PrototypeTokens {
 public:
  explicit PrototypeTokens(std::string_view text) : text_(text) { take(); }

  // Empty at the end.
  std::string_view peek() const { return text_.substr(start_, end_ - start_); }
  bool at_name() const { return !peek().empty() && is_letter(text_[start_]); }
  size_t position() const { return start_; }

  std::string_view text_since(size_t position) const {
    return text_.substr(position, previous_end_ - position);
  }

  std::string_view take() {
    const std::string_view token = peek();
    start_ = previous_end_ = end_;
    skip_blanks_and_comments();
    end_ = start_;
    // A type key's dots are part of its word.
    while (continues_word(end_) || (end_ > start_ && at(end_) == '.' && continues_word(end_ + 1)))
      ++end_;
    if (end_ == start_ && end_ < text_.size())
      end_ += text_.substr(start_).starts_with("...") ? 3 : 1;
    return token;
  }

  bool accept(std::string_view token) {
    if (peek() != token) return false;
    take();
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail_expecting(fmt::format("'{}'", token));
  }

  [[noreturn]] void fail_expecting(std::string_view wanted) const {
    fail(start_, peek().empty() ? fmt::format("expected {}, but the text ends", wanted)
                                : fmt::format("expected {}, got {:?}", wanted, peek()));
  }

  [[noreturn]] static void fail(size_t position, const std::string& cause) {
    throw Error(NR_ERROR_VALUE, fmt::format("column {}: {}", position + 1, cause));
  }

 private:
  static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80) != 0;
  }
  char at(size_t index) const { return index < text_.size() ? text_[index] : '\0'; }
  bool continues_word(size_t index) const {
    return is_letter(at(index)) || (at(index) >= '0' && at(index) <= '9');
  }

  void skip_blanks_and_comments() {
    while (true) {
      start_ = std::min(text_.find_first_not_of(" \t\r\n", start_), text_.size());
      const std::string_view opening = text_.substr(start_, 2);
      if (opening != "/*" && opening != "//") return;
      const std::string_view closing = opening == "/*" ? "*/" : "\n";
      const size_t found = text_.find(closing, start_ + 2);
      start_ = found == std::string_view::npos ? text_.size() : found + closing.size();
    }
  }

  std::string_view text_;
  size_t start_ = 0;
  size_t end_ = 0;
  size_t previous_end_ = 0;
};

}  // namespace noderef::native
