// Matches a document's rows with registered types, once for each set of fields that occurs.
#pragma once

#include <deque>

#include "formats/tvm/document.h"
#include "formats/tvm/wire.h"

namespace noderef::ir::tvm {

enum class RowKind {
  kNull,
  kArray,
  kMap,
  // These are saved as a repr: one string in place of fields.
  kString,
  kTensor,
  kShape,
  kInt,
  kBool,
  kFloat,
  kNamed,  // A node whose only field is the repr, such as an Op.

  kNode,
};

struct Slot {
  const nr_field* field;
  Wire wire;
};

struct Layout {
  RowKind kind;
  const nr_type* type = nullptr;
  std::vector<Slot> slots = {};  // One for each of the row's attrs.
};

class Layouts {
 public:
  // Throws one error that lists every key and field that no schema covers.
  explicit Layouts(const Document& document);

  const Layout& operator[](uint32_t row) const { return *by_row_[row]; }

 private:
  std::deque<Layout> distinct_;
  std::vector<const Layout*> by_row_;
};

}  // namespace noderef::ir::tvm
