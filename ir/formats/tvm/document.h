// A TVM file, parsed but not yet understood: its strings mean nothing without the types' schemas.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace noderef::ir::tvm {

struct Version {
  int minor = 19;      // Of 0.MINOR. A file with no such stamp counts as 0.19.
  bool is_dev = true;  // Saved between this release and the one before.
};

// A stretch of one of a document's lists.
struct Slice {
  uint32_t start = 0;
  uint32_t size = 0;
};

// A field and its value, or a map's string key alone.
struct Attr {
  std::string_view name;
  std::string_view text;
};

// An entry of "nodes".
struct Row {
  std::string_view type_key;
  std::string_view repr;
  bool repr_is_base64 = false;
  bool has_repr = false;
  Slice attrs;
  Slice keys;
  Slice data;
};

// Every number in `root` and `data` is that of a row.
class Document {
 public:
  // Throws if the text is malformed, or stamped with a version that is not supported.
  explicit Document(std::string_view text);

  std::span<const Attr> attrs(const Row& row) const { return slice(attrs_, row.attrs); }
  std::span<const Attr> keys(const Row& row) const { return slice(attrs_, row.keys); }
  std::span<const uint32_t> data(const Row& row) const { return slice(data_, row.data); }

  Version version;
  uint32_t root = 0;
  std::vector<Row> rows;
  std::vector<std::string_view> tensors;

 private:
  class Parser;

  template <class T>
  static std::span<const T> slice(const std::vector<T>& list, Slice part) {
    return {list.data() + part.start, part.size};
  }

  std::vector<Attr> attrs_;
  std::vector<uint32_t> data_;
  std::shared_ptr<void> strings_;  // What the views point into.
};

}  // namespace noderef::ir::tvm
