#include "formats/tvm/import.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/tvm/fields.h"
#include "formats/tvm/layout.h"
#include "formats/tvm/scalars.h"
#include "noderef/ir/expr.h"

namespace noderef::ir::tvm {
namespace {

constexpr int kFirstMinorWithCheckedLiterals = 11;

// Lowered TIR uses buffers that nothing declares. They would be free variables, and two loads of
// one function would differ.
Any with_buffers_declared(Any function) {
  nr_array* free = nullptr;
  check(nr_free_variables(function.raw(), &free));
  std::vector<Ref<Node>> buffers;
  for (const Ref<Node>& variable : Array<Node>(adopt, free)) {
    if (variable.type_key() == "tir.Buffer") buffers.push_back(variable);
  }
  if (buffers.empty()) return function;
  return replace(function.as<Node>(), {{"undeclared_buffers", Array<Node>(std::move(buffers))}});
}

// Builds the rows that the root reaches, children first.
class Importer {
 public:
  explicit Importer(const Document& document)
      : document_(document),
        layouts_(document),
        values_(document.rows.size()),
        states_(document.rows.size(), State::kUnseen),
        tensors_(document.tensors.size()) {}

  Any run() {
    for (pending_.push_back(document_.root); !pending_.empty();) {
      const uint32_t number = pending_.back();
      try {
        step(number);
      } catch (const Error& error) {
        throw located(error, number);
      }
    }
    return std::move(values_[document_.root]);
  }

 private:
  // The open rows are those on the way from the root to the current one.
  enum class State : uint8_t { kUnseen, kOpen, kBuilt };

  void step(uint32_t number) {
    const Row& row = document_.rows[number];
    const Layout& layout = layouts_[number];
    if (states_[number] == State::kUnseen) {
      states_[number] = State::kOpen;
      for (const uint32_t child : document_.data(row)) need(child);
      for_each_field(row, layout, [this](const nr_field*, Wire wire, std::string_view text) {
        if (wire == Wire::kRef) need(referenced_row(text, document_));
      });
      return;
    }
    if (states_[number] == State::kOpen) values_[number] = build(row, layout);
    states_[number] = State::kBuilt;
    pending_.pop_back();
  }

  void need(uint32_t child) {
    if (states_[child] == State::kOpen) {
      fail(fmt::format("the reference to node {} closes a cycle", child));
    }
    if (states_[child] == State::kUnseen) pending_.push_back(child);
  }

  // Leaves `field_` set if `visit` throws.
  template <class Visit>
  void for_each_field(const Row& row, const Layout& layout, Visit visit) {
    const std::span<const Attr> attrs = document_.attrs(row);
    for (size_t i = 0; i < attrs.size(); ++i) {
      field_ = layout.slots[i].field;
      visit(field_, settle(layout.slots[i].wire, attrs[i].text, row, document_), attrs[i].text);
    }
    field_ = nullptr;
  }

  Error located(const Error& error, uint32_t number) const {
    const std::string_view key = document_.rows[number].type_key;
    const std::string node = fmt::format("node {} ({})", number, key);
    if (field_ != nullptr) return error.at(fmt::format("{}, field '{}'", node, field_->name));
    // A refusal of the type's own starts with its key.
    const std::string_view message = error.what();
    if (!message.starts_with(key)) return error.at(node);
    return {error.kind(), node + std::string(message.substr(key.size()))};
  }

  Any build(const Row& row, const Layout& layout) {
    const std::string decoded = row.repr_is_base64 ? parse_sized_bytes(row.repr) : std::string();
    const std::string_view repr = row.repr_is_base64 ? decoded : row.repr;
    switch (layout.kind) {
      case RowKind::kNull: return nullptr;
      case RowKind::kArray: return build_array(row);
      case RowKind::kMap: return build_map(row);
      case RowKind::kString: return text_or_bytes(repr);
      case RowKind::kTensor: return parse_tensor(repr);
      case RowKind::kShape: return parse_shape(repr);
      case RowKind::kInt: return parse_integer(repr);
      case RowKind::kBool: return parse_bool(repr);
      case RowKind::kFloat: return parse_double(repr);
      case RowKind::kNamed: {
        const bool is_text = layout.type->fields[0]->spec->kind == NR_KIND_STRING;
        return make(layout.type,
                    {{layout.type->fields[0]->name, is_text ? Any(repr) : Bytes(repr)}});
      }
      default: return build_node(row, layout);
    }
  }

  Any build_array(const Row& row) {
    parts_.clear();
    for (const uint32_t item : document_.data(row)) parts_.push_back(values_[item].raw());
    nr_array* array = nullptr;
    check(nr_array_make(NR_STORE_ANYS, parts_.data(), parts_.size(), NR_BORROW, &array));
    return Object(adopt, array);
  }

  Any build_map(const Row& row) {
    const std::span<const Attr> keys = document_.keys(row);
    const std::span<const uint32_t> data = document_.data(row);
    if (keys.empty() ? data.size() % 2 != 0 : keys.size() != data.size()) {
      fail("its keys and values do not pair up");
    }
    std::vector<Map<Any, Any>::Entry> entries;
    for (size_t i = 0; i < data.size(); ++i) {
      Any key = keys.empty() ? values_[data[i++]] : Any(keys[i].name);
      entries.push_back({std::move(key), values_[data[i]]});
    }
    Map<Any, Any> map(entries);
    if (map.size() != entries.size()) fail("two of its keys are equal, so one entry would be lost");
    return map;
  }

  Any build_node(const Row& row, const Layout& layout) {
    const nr_type* type = layout.type;
    parts_.assign(type->field_count, nr_absent());
    scalars_.clear();
    for_each_field(row, layout, [this](const nr_field* field, Wire wire, std::string_view text) {
      parts_[field->index] = wire == Wire::kRef ? values_[referenced_row(text, document_)].raw()
                                                : scalars_.emplace_back(scalar(wire, text)).raw();
    });
    if (type == type_of<IntImm>()) widen_old_literal(parts_[0], parts_[1]);

    nr_object* made = nullptr;
    check(nr_make_positional(type, parts_.data(), parts_.size(), NR_BORROW, &made));
    Any node = Object(adopt, made);
    if (row.type_key == "tir.PrimFunc") return with_buffers_declared(std::move(node));
    return node;
  }

  // Older versions let a literal overflow, and called every Python integer an int32.
  void widen_old_literal(nr_any& dtype, nr_any value) const {
    if (document_.version.minor >= kFirstMinorWithCheckedLiterals || dtype.kind != NR_DTYPE) return;
    const DataType stated = DataType::of(dtype.as.dtype);
    if (stated.code <= NR_DTYPE_UINT && stated.lanes == 1 && value.kind == NR_INT &&
        !IntImm::fits(stated, value.as.integer)) {
      dtype = nr_any_dtype(dtypes::int64.raw());
    }
  }

  Any scalar(Wire wire, std::string_view text) {
    switch (wire) {
      case Wire::kInt: return parse_integer(text);
      case Wire::kDouble: return parse_double(text);
      case Wire::kBool: return parse_bool(text);
      case Wire::kDtype: return parse_dtype(text);
      case Wire::kTensor: return tensor(text);
      default: return text;
    }
  }

  const Any& tensor(std::string_view text) {
    const std::optional<uint32_t> index = as_index(text);
    if (!index || *index >= tensors_.size()) {
      fail(fmt::format("it refers to tensor {}, but the file has {}", quoted(text),
                       tensors_.size()));
    }
    if (tensors_[*index].is_none()) tensors_[*index] = parse_tensor(document_.tensors[*index]);
    return tensors_[*index];
  }

  const Document& document_;
  const Layouts layouts_;
  std::vector<Any> values_;
  std::vector<State> states_;
  std::vector<Any> tensors_;
  std::vector<uint32_t> pending_;
  const nr_field* field_ = nullptr;

  // The fields or items of the row being built, which borrow from `values_` and `scalars_`.
  std::vector<nr_any> parts_;
  std::vector<Any> scalars_;
};

nr_error* read(const char* text, size_t size, uint32_t /*flags*/, nr_any* out) {
  return guard([&] {
    const Document document({text, size});
    *out = Importer(document).run().release();
  });
}

}  // namespace

void register_format() {
  static constexpr const char* kKeys[] = {"root", "nodes"};
  static constexpr nr_format_desc kFormat = {sizeof kFormat, "tvm", kKeys, 2, read, nullptr};
  check(nr_format_register(&kFormat));
}

}  // namespace noderef::ir::tvm
