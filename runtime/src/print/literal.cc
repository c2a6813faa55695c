#include "print/literal.h"

#include <fmt/ranges.h>

#include "noderef/dtype.h"
#include "values/dtype.h"
#include "values/tensor.h"
#include "values/text.h"

namespace noderef::impl {
namespace {

// Larger tensors and bytes show only their size.
constexpr size_t kMostElements = 8;
constexpr size_t kMostBytes = 32;

template <class Element>
bool append_elements(TextBuffer& out, const nr_tensor* tensor, DataType dtype) {
  const size_t count = tensor->byte_size / sizeof(Element);
  if (DataType::of(tensor->dtype) != dtype || count > kMostElements) return false;
  Element elements[kMostElements];
  if (count != 0) std::memcpy(elements, tensor->data, tensor->byte_size);
  out.append(fmt::format(", [{}]", fmt::join(elements, elements + count, ", ")));
  return true;
}

void append_tensor(TextBuffer& out, const nr_tensor* tensor) {
  out.append("tensor(");
  append_dtype(out, tensor->dtype);
  out.append(shape_text(shape_of(tensor)));
  const bool shown = is_on_cpu(tensor) && (append_elements<float>(out, tensor, dtypes::float32) ||
                                           append_elements<double>(out, tensor, dtypes::float64) ||
                                           append_elements<int8_t>(out, tensor, dtypes::int8) ||
                                           append_elements<int16_t>(out, tensor, dtypes::int16) ||
                                           append_elements<int32_t>(out, tensor, dtypes::int32) ||
                                           append_elements<int64_t>(out, tensor, dtypes::int64) ||
                                           append_elements<uint8_t>(out, tensor, dtypes::uint8) ||
                                           append_elements<uint8_t>(out, tensor, dtypes::boolean));
  out.append(shown ? ")" : ", ...)");
}

void append_bytes(TextBuffer& out, std::string_view bytes) {
  out.append("b\"");
  for (const char c : bytes.substr(0, kMostBytes)) {
    if (c >= ' ' && c <= '~' && c != '"' && c != '\\') {
      out.append(c);
    } else {
      out.append(fmt::format("\\x{:02x}", static_cast<uint8_t>(c)));
    }
  }
  out.append('"');
  if (bytes.size() > kMostBytes) out.append(fmt::format("... ({} bytes)", bytes.size()));
}

void append_opaque(TextBuffer& out, const nr_object* object) {
  if (nr_type_index(object) == NR_INDEX_TENSOR) return append_tensor(out, cast<nr_tensor>(object));
  if (nr_type_index(object) == NR_INDEX_BYTES)
    return append_bytes(out, view_of(cast<nr_bytes>(object)));
  const bool is_function = nr_type_index(object) == NR_INDEX_FUNCTION;
  const std::string_view name =
      is_function ? cast<nr_function>(object)->name : cast<nr_handle>(object)->kind;
  out.append(is_function ? "<function" : "<handle");
  if (!name.empty()) out.append(' ');
  out.append_escaped(name, '\0');
  out.append('>');
}

}  // namespace

void append_literal(TextBuffer& out, nr_any value) {
  switch (value.kind) {
    case NR_BOOL: return out.append(value.as.integer != 0 ? "true" : "false");
    case NR_INT: return out.append_integer(value.as.integer);
    case NR_UINT: return out.append_integer(value.as.bits);
    case NR_FLOAT: return out.append_real(canonical(value.as.real));
    case NR_DTYPE: return append_dtype(out, value.as.dtype);
    case NR_DEVICE: return append_device(out, value.as.device);
    case NR_POINTER: return out.append(fmt::format("<pointer {}>", value.as.pointer));
    case NR_STRING: return out.append_quoted(view_of(value.as.string));
    case NR_OBJECT: return append_opaque(out, value.as.object);
    default: return out.append("none");
  }
}

}  // namespace noderef::impl
