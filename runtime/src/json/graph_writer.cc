#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "json/graph.h"
#include "json/number.h"
#include "structure/equal.h"
#include "structure/hash.h"
#include "structure/path.h"
#include "values/base64.h"
#include "values/dtype.h"
#include "values/pointer_map.h"
#include "values/stack.h"
#include "values/tensor.h"

namespace noderef::impl {
namespace {

// Past these sizes a value gets a row, so that it is written once however often it is used.
constexpr size_t kLongestInlineString = 128;
constexpr size_t kLongestInlineArray = 8;
static_assert(kLongestMemberName <= kLongestInlineString);

bool is_inline(const nr_object* object) {
  const auto* array = cast<nr_array>(object);
  return nr_type_index(object) == NR_INDEX_ARRAY &&
         (array->size == 0 ||
          (array->storage == NR_STORE_INTS && array->size <= kLongestInlineArray));
}

bool is_long_string(const nr_any& value) {
  return value.kind == NR_STRING && nr_string_size(&value.as.string) > kLongestInlineString;
}

class GraphWriter {
 public:
  String write(nr_any root) {
    if (root.kind == NR_OBJECT && !is_inline(root.as.object)) write_rows(root.as.object);
    give_row_if_long(root);
    const size_t rows_end = out_.size();
    next_reference_ = 0;
    write_any(root);
    std::string head = fmt::format("{{\"noderef\":{},\n\"types\":[", kGraphVersion);
    for (const Type* type : types_)
      (head += type == types_[0] ? "\n" : ",\n") += table_entry(*type);
    ((head += "\n],\n\"root\":") += out_.view().substr(rows_end)) += ",\n\"nodes\":[";
    out_.truncate(rows_end);
    out_.append("\n]}\n");
    assemble(head);
    return out_.take();
  }

 private:
  struct Frame : Cursor {
    uint32_t first_reference;
  };

  struct SameText {
    size_t operator()(nr_string text) const noexcept { return hash_flat(nr_any_string(text)); }
    bool operator()(nr_string a, nr_string b) const { return same_text(a, b); }
  };

  // The data of a tensor or of bytes, and where in the rows its text belongs.
  struct Payload {
    size_t offset;
    std::string_view bytes;
  };

  // Moves the rows apart, from the back, and puts the head and the payloads in the gaps. So the
  // bulk of a model is written once, straight to its final place.
  void assemble(std::string_view head) {
    size_t rows_left = out_.size();
    const size_t added = head.size() + payload_size_;
    char* end = out_.reserve(added) + added;
    char* start = end - added - rows_left;
    prefault(end - added, added);
    out_.commit(end);
    for (size_t i = payloads_.size(); i-- > 0;) {
      const auto [offset, bytes] = payloads_[i];
      end = std::copy_backward(start + offset, start + rows_left, end) - encoded_size(bytes);
      encode_base64(bytes, end);
      rows_left = offset;
    }
    std::copy_backward(start, start + rows_left, end);
    head.copy(start, head.size());
  }

  // Leaves the root's row in `references_`.
  void write_rows(const nr_object* object) {
    while (true) {
      if (object == nullptr) {
        const Frame done = frames_.pop();
        finish(done.object, done.first_reference);
      } else if (!is_inline(object)) {
        if (const uint32_t* row = is_shared(object) ? rows_.find(object) : nullptr) {
          references_.push(*row);
        } else if (has_child_slots(object)) {
          frames_.push({{object}, static_cast<uint32_t>(references_.size())});
        } else {
          prefetch_past(object);
          finish(object, references_.size());
        }
      }
      if (frames_.empty()) return;
      object = frames_.top().next();
    }
  }

  // Writes the row of an object whose children's rows are in `references_` from `first` on.
  void finish(const nr_object* object, size_t first) {
    next_reference_ = first;
    try {
      is_node(object) ? write_node(object) : write_builtin(object);
    } catch (const Error& error) {
      const std::string step = error.kind() == NR_ERROR_TYPE && may_have_children(object)
                                   ? step_text(object, slot_)
                                   : "";
      throw at_path(error, path_through(frames_.items()) + step);
    }
    out_.append(']');
    references_.truncate(first);
    references_.push(row_count_ - 1);
    if (is_shared(object)) rows_[object] = row_count_ - 1;
  }

  void begin_row() { out_.append(row_count_++ == 0 ? "\n[" : std::string_view(",\n[")); }

  void give_row_if_long(const nr_any& value) {
    if (!is_long_string(value) || !string_rows_.try_emplace(value.as.string, row_count_).second)
      return;
    begin_row();
    out_.append("\"str\",");
    out_.append_quoted(view_of(value.as.string));
    out_.append(']');
  }

  uint32_t table_position(const Type& type) {
    if (const uint32_t* position = type_positions_.find(&type)) return *position;
    for (const nr_type* ancestor : std::span(type.ancestors, type.depth + 1).subspan(2)) {
      const auto [position, added] = type_positions_.insert(ancestor);
      if (!added) continue;
      position = static_cast<uint32_t>(types_.size());
      types_.push_back(&internal(ancestor));
      if (!keys_.insert(ancestor->key).second) {
        fail(NR_ERROR_CONFLICT, "one file cannot hold two versions of {}", ancestor->key);
      }
    }
    return type_positions_[&type];
  }

  void write_node(const nr_object* node) {
    const Type& type = type_of(node);
    for (const FieldGroup* group : {&type.compared, &type.ignored}) {
      for (const uint32_t offset : group->string_offsets)
        give_row_if_long(nr_any_string(stored_at<nr_string>(node, offset)));
    }
    for (const uint32_t offset : type.any_offsets)
      give_row_if_long(stored_at<nr_any>(node, offset));
    const uint32_t position = table_position(type);
    begin_row();
    out_.append_integer(position);
    for (const Field* field : type.all_fields()) {
      out_.append(',');
      slot_ = field->index;
      const nr_any value = read_field(node, *field);
      field->spec->kind == NR_KIND_ANY ? write_any(value) : write_bare(value);
    }
  }

  [[gnu::noinline]] void write_builtin(const nr_object* object) {
    if (!may_have_children(object)) return write_data(object);
    const size_t count = slot_count(object);
    const bool is_map = nr_type_index(object) == NR_INDEX_MAP;
    const uint8_t storage = is_map ? uint8_t{NR_STORE_ANYS} : cast<nr_array>(object)->storage;
    for (size_t slot = 0; storage >= NR_STORE_STRINGS && slot < count; ++slot)
      give_row_if_long(slot_value(object, slot));
    const bool bare = storage == NR_STORE_OBJECTS || storage == NR_STORE_FLOATS;
    begin_row();
    out_.append(is_map                       ? "\"map\""
                : !bare                      ? "\"array\""
                : storage == NR_STORE_FLOATS ? "\"floats\""
                                             : "\"refs\"");
    for (slot_ = 0; slot_ < count; ++slot_) {
      out_.append(',');
      bare ? write_bare(slot_value(object, slot_)) : write_any(slot_value(object, slot_));
    }
  }

  void write_data(const nr_object* object) {
    const auto* tensor = cast<nr_tensor>(object);
    const bool is_bytes = nr_type_index(object) == NR_INDEX_BYTES;
    if (!is_bytes && (nr_type_index(object) != NR_INDEX_TENSOR || !is_on_cpu(tensor))) {
      throw unsavable(nr_any_object(object));
    }
    const std::string_view bytes = is_bytes ? view_of(cast<nr_bytes>(object)) : bytes_of(tensor);
    payload_size_ += encoded_size(bytes);
    require_text_size(out_.size() + payload_size_);
    begin_row();
    if (is_bytes) {
      out_.append("\"bytes\",\"");
    } else {
      out_.append("\"tensor\",");
      write_bare(nr_any_dtype(tensor->dtype));
      out_.append(",[");
      for (uint32_t axis = 0; axis < tensor->rank; ++axis) {
        if (axis != 0) out_.append(',');
        write_bare(nr_int(tensor->shape[axis]));
      }
      out_.append("],\"");
    }
    payloads_.push_back({out_.size(), bytes});
    out_.append('"');
  }

  // A value whose kind the reader knows.
  [[gnu::always_inline]] void write_bare(nr_any value) {
    if (value.kind == NR_OBJECT && !is_inline(value.as.object)) {
      return out_.append_integer(references_[next_reference_++]);
    }
    is_safe_integer(value) ? out_.append_integer(value.as.integer) : write_other(value);
  }

  void write_other(nr_any value) {
    switch (value.kind) {
      case NR_NONE: return out_.append("null");
      case NR_BOOL: return out_.append(value.as.integer != 0 ? "true" : std::string_view("false"));
      case NR_STRING:
        return is_long_string(value) ? out_.append_integer(string_rows_.at(value.as.string))
                                     : out_.append_quoted(view_of(value.as.string));
      case NR_OBJECT: return write_inline_array(cast<nr_array>(value.as.object));
      case NR_POINTER: throw unsavable(value);
      default: break;
    }
    if (value.kind == NR_FLOAT && is_safe_real(value.as.real))
      return out_.append_real(value.as.real);
    out_.append('"');
    if (value.kind == NR_FLOAT) out_.append_real(canonical(value.as.real));
    if (value.kind == NR_INT) out_.append_integer(value.as.integer);
    if (value.kind == NR_UINT) out_.append_integer(value.as.bits);
    if (value.kind == NR_DTYPE) append_dtype(out_, value.as.dtype);
    if (value.kind == NR_DEVICE) append_device(out_, value.as.device);
    out_.append('"');
  }

  void write_inline_array(const nr_array* array) {
    out_.append('[');
    for (size_t i = 0; i < array->size; ++i) {
      if (i != 0) out_.append(',');
      write_any(nr_array_item(array, i));
    }
    out_.append(']');
  }

  // A value that must say what it is.
  void write_any(nr_any value) {
    std::string_view tag;
    switch (value.kind) {
      case NR_INT:
      case NR_UINT: tag = is_safe_integer(value) ? "" : "int"; break;
      case NR_FLOAT: tag = "float"; break;
      case NR_DTYPE: tag = "dtype"; break;
      case NR_DEVICE: tag = "device"; break;
      case NR_STRING: tag = is_long_string(value) ? "ref" : ""; break;
      case NR_OBJECT: tag = is_inline(value.as.object) ? "" : "ref"; break;
      default: break;
    }
    if (tag.empty()) return write_bare(value);
    out_.append("{\"");
    out_.append(tag);
    out_.append("\":");
    write_bare(value);
    out_.append('}');
  }

  TextBuffer out_;
  std::vector<Payload> payloads_;
  size_t payload_size_ = 0;  // As text.
  uint32_t row_count_ = 0;
  Stack<Frame> frames_;
  Stack<uint32_t> references_;  // The rows of the open frames' finished children.
  size_t next_reference_ = 0;
  size_t slot_ = 0;  // The one being written, for errors.
  PointerMap<uint32_t> rows_;
  std::unordered_map<nr_string, uint32_t, SameText, SameText> string_rows_;
  std::vector<const Type*> types_;
  PointerMap<uint32_t> type_positions_;
  std::unordered_set<std::string_view> keys_;
};

}  // namespace

String write_graph(nr_any root) { return GraphWriter().write(root); }

Error unsavable(nr_any value) {
  return {NR_ERROR_TYPE,
          describe(value) + " cannot be saved, since it means nothing to another process"};
}

const std::string& table_entry(const Type& type) {
  if (const std::string* entry = type.table_entry.load(std::memory_order_acquire)) return *entry;
  // Keys, names and specs have no character that needs an escape.
  std::string text = fmt::format(R"({{"key":"{}","parent":"{}")", type.key, type.parent->key);
  for (const auto& [name, flag] : kTypeFlagNames) {
    if ((type.flags & flag) != 0) text += fmt::format(R"(,"{}":true)", name);
  }
  text += R"(,"fields":[)";
  for (const auto& field : type.field_list.own()) {
    text += fmt::format(R"({}{{"name":"{}","type":"{}")", text.back() == '[' ? "" : ",",
                        field->name, field->spec->text);
    for (const auto& [name, flag] : kFieldFlagNames) {
      if ((field->flags & flag) != 0) text += fmt::format(R"(,"{}":true)", name);
    }
    text += '}';
  }
  auto entry = std::make_unique<const std::string>(text + "]}");
  const std::string* earlier = nullptr;
  return type.table_entry.compare_exchange_strong(earlier, entry.get()) ? *entry.release()
                                                                        : *earlier;
}

}  // namespace noderef::impl
