// The names in one printed text, which are all distinct.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "values/text_buffer.h"

namespace noderef::impl {

class Names {
 public:
  // A text that stays the same for as long as this object lives.
  struct Kept {
    size_t begin : 48;
    size_t size : 16;  // Zero for no text.
  };

  // `sigil` and `hint`, with a suffix if that is taken. An empty hint gives "%" and a number.
  Kept add(std::string_view sigil, std::string_view hint);

  // Keeps a short text that is no name.
  Kept keep(std::string_view text);

  // Valid until the next change.
  std::string_view view(Kept kept) const { return texts_.view().substr(kept.begin, kept.size); }

 private:
  bool is_suffixed_name(std::string_view name) const;

  TextBuffer texts_;
  uint64_t next_number_ = 0;
  // For each name that was asked for, one past the highest suffix that has been tried for it.
  std::unordered_map<std::string, uint64_t> next_suffix_;
};

}  // namespace noderef::impl
