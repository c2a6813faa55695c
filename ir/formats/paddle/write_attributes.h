// Writes tagged attributes and types, compact and with sorted keys, as Paddle does.
#pragma once

#include <string>
#include <unordered_map>

#include "names.h"

namespace noderef::paddle {

class AttributeWriter {
 public:
  void write(const Ref<ops::Attribute>& attribute);
  void write(const Ref<ops::Type>& type);
  void write_string(std::string_view text);
  void write_integer(int64_t number);

  // "[a,b]", with each item written by `write_item`.
  template <class Items, class WriteItem>
  void write_list(const Items& items, WriteItem write_item) {
    const char* separator = "";
    out += '[';
    for (const auto& item : items) {
      out += std::exchange(separator, ",");
      write_item(item);
    }
    out += ']';
  }

  std::string out;

 private:
  void write_nested(const Any& value, int depth);
  void write_object(const Object& object, int depth);
  void write_attribute(const Object& attribute, int depth);
  void write_type(const Object& type, int depth);
  void write_tagged(std::string_view tag, const Any& data, int depth);
  void write_tagged_real(std::string_view tag, double number);

  // Where the text of an object is in `out`, and how many levels it spans.
  struct Written {
    Object object;
    size_t start;
    size_t size;
    int height;
  };
  std::unordered_map<const nr_object*, Written> written_;
  int deepest_ = 0;
  size_t repeated_ = 0;  // Bytes copied inside the current attribute or type.
};

}  // namespace noderef::paddle
