#include "values.h"

#include <fmt/format.h>

#include <cstring>

#include "call.h"
#include "callback.h"
#include "noderef/print.h"
#include "noderef/tensor.h"

namespace noderef::native {
namespace {

using Form = CType::Form;

template <class T>
T read(const void* memory) {
  T value;
  std::memcpy(&value, memory, sizeof value);
  return value;
}

template <class T>
void write(void* memory, T value) {
  std::memcpy(memory, static_cast<const void*>(&value), sizeof value);
}

template <class T>
const T* object_as(const nr_any& value, nr_builtin_type index) {
  const bool is_one = value.kind == NR_OBJECT && nr_type_index(value.as.object) == index;
  return is_one ? reinterpret_cast<const T*>(value.as.object) : nullptr;
}

uint64_t enum_value(const nr_spec& spec, const nr_any& name) {
  const nr_enum_member* member = spec.members;
  while (Traits<String>::read(name) != member->name) ++member;
  return static_cast<uint64_t>(member->value);
}

// An nr_any holds integers sign-extended and little-endian, so every width is its first bytes.
void store_scalar(const CType& type, const nr_any& value, void* memory) {
  if (type.ffi == &ffi_type_float) return write(memory, static_cast<float>(value.as.real));
  const uint64_t bits =
      type.spec->kind == NR_KIND_ENUM ? enum_value(*type.spec, value) : value.as.bits;
  switch (type.size()) {
    case 1: return write(memory, static_cast<uint8_t>(bits));
    case 2: return write(memory, static_cast<uint16_t>(bits));
    case 4: return write(memory, static_cast<uint32_t>(bits));
    default: return write(memory, bits);
  }
}

void store_members(const CType& type, const nr_any& value, void* memory) {
  for (size_t i = 0; i < type.members.size(); ++i) {
    nr_any member;
    check(type.is(Form::kStruct)
              ? nr_get_at(value.as.object, i, &member)
              : nr_array_get(object_as<nr_array>(value, NR_INDEX_ARRAY), i, &member));
    store(*type.members[i], member, static_cast<char*>(memory) + type.offsets[i], nullptr);
  }
}

Any load_members(const CType& type, const void* memory) {
  std::vector<Any> members;
  members.reserve(type.members.size());
  for (size_t i = 0; i < type.members.size(); ++i) {
    members.push_back(load(*type.members[i], static_cast<const char*>(memory) + type.offsets[i]));
  }
  if (type.is(Form::kArray)) return Array<Any>(std::move(members));
  nr_object* node = nullptr;
  check(nr_make_positional(type.node_type, &members[0].raw(), members.size(), NR_BORROW, &node));
  return Object(adopt, node);
}

// Whether the type stands for raw memory, whatever is in it.
bool is_byte(const CType& type) {
  return type.is(Form::kVoid) || type.is_char || type.name == "unsigned char" ||
         type.name == "uint8_t";
}

[[noreturn]] void refuse(const CType& pointer, const nr_any& value, std::string_view advice) {
  throw Error(NR_ERROR_TYPE,
              fmt::format("cannot pass {} as {}: {}", print_brief(value), pointer.name, advice));
}

struct Buffer {
  const void* data;
  size_t byte_size;
};

Buffer tensor_buffer(const CType& pointer, const nr_any& value) {
  const nr_tensor& tensor = *object_as<nr_tensor>(value, NR_INDEX_TENSOR);
  const CType& item = *pointer.target;
  if (tensor.device.type != Device{}.type) refuse(pointer, value, "it is not in the CPU's memory");
  if (!is_byte(item) && (item.dtype.is_void() || item.dtype != DataType::of(tensor.dtype))) {
    refuse(pointer, value, "its dtype is " + DataType::of(tensor.dtype).str());
  }
  if (!pointer.target_is_const && !tensor.writable) {
    refuse(pointer, value, "it is read-only. If C only reads it, declare the parameter const");
  }
  return {tensor.data, tensor.byte_size};
}

Buffer text_buffer(const CType& pointer, const nr_any& value, Call& call) {
  const std::string_view text = Traits<String>::read(value).view();
  if (pointer.target->is_char && text.find('\0') != std::string_view::npos) {
    refuse(pointer, value, "C would stop at its NUL. Pass bytes if that is wanted");
  }
  // Short text lies in the value itself, which need not outlive this function.
  void* copy = call.allocate(text.size() + 1, 1);
  return {std::memcpy(copy, text.data(), text.size()), text.size()};
}

Buffer items_buffer(const CType& item, const nr_array* array, Call& call) {
  auto* memory = static_cast<char*>(call.allocate(array->size, item.size()));
  for (size_t i = 0; i < array->size; ++i) {
    try {
      Any converted;
      check(nr_convert(item.spec, nr_array_item(array, i), converted.out()));
      store(item, converted.raw(), memory + i * item.size(), &call);
    } catch (const Error& error) {
      throw error.at(fmt::format("item {}", i));
    }
  }
  return {memory, array->size * item.size()};
}

Buffer buffer_of(const CType& pointer, const nr_any& value, Call& call) {
  const CType& item = *pointer.target;
  if (item.is(Form::kOpaque)) refuse(pointer, value, "expected a pointer, a handle or none");
  if (object_as<nr_tensor>(value, NR_INDEX_TENSOR) != nullptr) return tensor_buffer(pointer, value);
  if (!pointer.target_is_const) {
    refuse(pointer, value,
           "expected a writable tensor, a pointer or none. Other values need a parameter that is "
           "const, in, out or inout");
  }
  if (is_byte(item) && value.kind == NR_STRING) return text_buffer(pointer, value, call);
  if (const auto* bytes = object_as<nr_bytes>(value, NR_INDEX_BYTES); bytes && is_byte(item)) {
    return {nr_bytes_data(bytes), bytes->size};
  }
  if (const auto* array = object_as<nr_array>(value, NR_INDEX_ARRAY); array && item.has_layout()) {
    return items_buffer(item, array, call);
  }
  if (item.is(Form::kStruct) && nr_fits(item.spec, value)) {
    void* memory = call.allocate(1, item.size());
    store_members(item, value, memory);
    return {memory, item.size()};
  }
  refuse(pointer, value,
         item.is(Form::kStruct) ? "expected such a node, an array of them, a pointer or none"
         : is_byte(item)        ? "expected a string, bytes, a tensor, a pointer or none"
                                : "expected a tensor, an array, a pointer or none");
}

}  // namespace

const void* address_of(const CType& pointer, const nr_any& value, size_t length, Call* call) {
  if (value.kind == NR_NONE && length != 0) refuse(pointer, value, "its length is not zero");
  if (value.kind == NR_NONE || value.kind == NR_POINTER) return value.as.pointer;
  if (call == nullptr) refuse(pointer, value, "only a pointer or none outlives the callback");
  if (const auto* handle = object_as<nr_handle>(value, NR_INDEX_HANDLE)) {
    if (pointer.is(Form::kFunctionPointer)) check_callback_fits(*handle, *pointer.signature);
    if (is_callback(*handle)) call->callbacks.push_back(Traits<Handle>::read(value));
    return handle->pointer;
  }
  if (pointer.is(Form::kFunctionPointer)) {
    if (!Traits<Function>::holds(value))
      refuse(pointer, value, "expected a function or a callback");
    return call->callbacks
        .emplace_back(make_callback(pointer.signature, Traits<Function>::read(value)))
        .get()
        ->pointer;
  }
  const Buffer buffer = buffer_of(pointer, value, *call);
  const size_t count =
      buffer.byte_size / (pointer.target->has_layout() ? pointer.target->size() : 1);
  if (count < length) {
    throw Error(NR_ERROR_VALUE, fmt::format("expected at least {} items, got {}", length, count));
  }
  return buffer.data;
}

void store(const CType& type, const nr_any& value, void* memory, Call* call) {
  switch (type.form) {
    case Form::kScalar: return store_scalar(type, value, memory);
    case Form::kStruct:
    case Form::kArray: return store_members(type, value, memory);
    default: return write(memory, address_of(type, value, 0, call));
  }
}

nr_any load_scalar(const CType& type, const void* memory) {
  switch (type.spec->kind) {
    case NR_KIND_BOOL: return nr_bool(read<uint8_t>(memory) != 0);
    case NR_KIND_I8: return nr_int(read<int8_t>(memory));
    case NR_KIND_I16: return nr_int(read<int16_t>(memory));
    case NR_KIND_ENUM:  // The constructor of its node turns it into a name.
    case NR_KIND_I32: return nr_int(read<int32_t>(memory));
    case NR_KIND_I64: return nr_int(read<int64_t>(memory));
    case NR_KIND_U8: return nr_uint(read<uint8_t>(memory));
    case NR_KIND_U16: return nr_uint(read<uint16_t>(memory));
    case NR_KIND_U32: return nr_uint(read<uint32_t>(memory));
    case NR_KIND_U64: return nr_uint(read<uint64_t>(memory));
    case NR_KIND_F32: return nr_float(read<float>(memory));
    case NR_KIND_F64: return nr_float(read<double>(memory));
    case NR_KIND_DTYPE: return nr_any_dtype(read<nr_dtype>(memory));
    case NR_KIND_DEVICE: return nr_any_device(read<nr_device>(memory));
    default: return nr_any_pointer(read<void*>(memory));
  }
}

Any load(const CType& type, const void* memory) {
  switch (type.form) {
    case Form::kVoid: return nullptr;
    case Form::kScalar: return {adopt, load_scalar(type, memory)};
    case Form::kStruct:
    case Form::kArray: return load_members(type, memory);
    default: break;
  }
  const auto* address = read<const char*>(memory);
  if (address != nullptr && type.is(Form::kPointer)) {
    if (type.target->is_char) return String(address);
    if (type.target->is(Form::kStruct)) return load_members(*type.target, address);
  }
  return pointer_or_none(address);
}

Any load_items(const CType& item, const void* memory, size_t count) {
  const auto* bytes = static_cast<const char*>(memory);
  if (item.is_char) return String(std::string_view(bytes, strnlen(bytes, count)));
  if (is_byte(item)) return Bytes(std::string_view(bytes, count));
  std::vector<Any> items;
  items.reserve(count);
  for (size_t i = 0; i < count; ++i) items.push_back(load(item, bytes + i * item.size()));
  return Array<Any>(std::move(items));
}

size_t length_of(const Parameter& parameter, const nr_any* arguments) {
  if (!parameter.length_argument) return parameter.fixed_length.value_or(0);
  const nr_any& length = arguments[*parameter.length_argument];
  if (length.kind == NR_INT && length.as.integer < 0) {
    throw Error(NR_ERROR_VALUE, fmt::format("its length is {}", length.as.integer));
  }
  return length.as.bits;
}

}  // namespace noderef::native
