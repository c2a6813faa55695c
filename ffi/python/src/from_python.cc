// Python's values as the runtime's.
#include <cstring>
#include <span>

#include "convert.h"
#include "errors.h"
#include "function.h"
#include "tensor.h"

namespace noderef::python {
namespace {

// Lists and dicts are translated by recursion, and may even contain themselves.
constexpr uint16_t kMaxDepth = 100;

Imported simplify("noderef._scalars", "simplify");

template <class T>
nr_error* keep(nr_error* error, T* const& made, nr_any& out) {
  if (error == nullptr) out = nr_any_object(made);
  return error;
}

[[gnu::noinline]] nr_error* from_int(PyObject* value, nr_any& out) {
  int overflow = 0;
  const int64_t integer = PyLong_AsLongAndOverflow(value, &overflow);
  if (overflow == 0) {
    out = nr_int(integer);
    return nullptr;
  }
  const uint64_t large = PyLong_AsUnsignedLong(value);
  if (PyErr_Occurred()) {
    PyErr_Clear();
    return nr_error_new(NR_ERROR_OVERFLOW, "the integer does not fit in 64 bits");
  }
  out = nr_uint(large);
  return nullptr;
}

[[gnu::noinline]] nr_error* from_long_str(PyObject* value, nr_any& out) {
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(value, &size);
  if (text == nullptr) {
    if (!PyErr_ExceptionMatches(PyExc_UnicodeError)) return capture_exception();
    PyErr_Clear();
    return nr_error_new(NR_ERROR_VALUE, "the string is not valid UTF-8: it has a lone surrogate");
  }
  nr_string string;
  nr_error* error = nr_string_make(text, size, &string);
  if (error == nullptr) out = nr_any_string(string);
  return error;
}

nr_error* from_str(PyObject* value, nr_any& out) {
  const auto size = static_cast<size_t>(PyUnicode_GET_LENGTH(value));
  if (!PyUnicode_IS_COMPACT_ASCII(value) || size > NR_INLINE_STRING_SIZE) {
    return from_long_str(value, out);
  }
  const Py_UCS1* text = PyUnicode_1BYTE_DATA(value);
  uint64_t word = 0;
  for (size_t index = size; index-- > 0;) word = (word | text[index]) << 8U;
  out = nr_any_string({word | size << 1U | 1U});
  return nullptr;
}

nr_error* from_bytes(const char* data, size_t size, nr_any& out) {
  nr_bytes* bytes = nullptr;
  return keep(nr_bytes_make(data, size, &bytes), bytes, out);
}

Target inside(Target container, const nr_spec* nr_spec::* part) {
  return {container.spec != nullptr ? container.spec->*part : nullptr, false,
          static_cast<uint16_t>(container.depth + 1)};
}

nr_error* too_deep() {
  return make_error(NR_ERROR_VALUE,
                    "lists and dicts may nest %d deep. Build deeper values from noderef.Array and "
                    "noderef.Map",
                    kMaxDepth);
}

[[gnu::noinline]] nr_error* from_items(PyObject* sequence, Target target, nr_any& out) {
  if (target.depth >= kMaxDepth) return too_deep();
  const Py_ssize_t size = Py_SIZE(sequence);
  Scratch<nr_any, 8> values(size);
  if (!values) return out_of_memory();
  const Target item_target = inside(target, &nr_spec::item);
  for (Py_ssize_t index = 0; index < size; ++index) {
    // Translating an item can run Python code, which can change the list.
    const Ref item(Py_SIZE(sequence) == size ? Py_NewRef(PySequence_Fast_GET_ITEM(sequence, index))
                                             : nullptr);
    nr_error* error = item ? from_python(item.get(), item_target, values[index])
                           : nr_error_new(NR_ERROR_RUNTIME, "the list changed while it was read");
    if (error == nullptr) continue;
    for (const nr_any& value : std::span(values.data(), index)) release(value);
    return target.depth == 0 ? error_at(error, "item %zd", index) : error;
  }
  nr_array* array = nullptr;
  return keep(nr_array_make(NR_STORE_ANYS, values.data(), size, NR_MOVE, &array), array, out);
}

[[gnu::noinline]] nr_error* from_sequence(PyObject* sequence, Target target, nr_any& out) {
  const std::span items(PySequence_Fast_ITEMS(sequence), Py_SIZE(sequence));
  if (!items.empty() && PyLong_CheckExact(items[0])) {
    // Small ints need no boxing.
    Scratch<int64_t, 128> integers(items.size());
    if (!integers) return out_of_memory();
    size_t count = 0;
    while (count < items.size() && read_small_int(items[count], integers[count])) ++count;
    if (count == items.size()) {
      nr_array* array = nullptr;
      return keep(nr_array_make(NR_STORE_INTS, integers.data(), count, NR_MOVE, &array), array,
                  out);
    }
  }
  return from_items(sequence, target, out);
}

[[gnu::noinline]] nr_error* from_dict(PyObject* dict, Target target, nr_any& out) {
  if (target.depth >= kMaxDepth) return too_deep();
  // Translating an entry can run Python code, which cannot reach this copy.
  const Ref copy(PyDict_Copy(dict));
  if (!copy) return capture_exception();
  Scratch<nr_entry, 4> entries(PyDict_GET_SIZE(copy.get()));
  if (!entries) return out_of_memory();
  size_t count = 0;
  PyObject* key = nullptr;
  PyObject* value = nullptr;
  for (Py_ssize_t position = 0; PyDict_Next(copy.get(), &position, &key, &value) != 0;) {
    nr_entry& entry = entries[count++] = {nr_none(), nr_none()};
    nr_error* error = from_python(key, inside(target, &nr_spec::map_key), entry.key);
    if (error == nullptr) error = from_python(value, inside(target, &nr_spec::item), entry.value);
    if (error == nullptr) continue;
    for (const nr_entry& made : std::span(entries.data(), count)) {
      release(made.key);
      release(made.value);
    }
    return target.depth == 0 ? error_at(error, "key %.60R", key) : error;
  }
  nr_map* map = nullptr;
  return keep(nr_map_make(entries.data(), count, NR_MOVE, &map), map, out);
}

bool wants(Target target, const char* key) {
  return target.spec != nullptr && target.spec->kind == NR_KIND_OBJECT &&
         std::strcmp(target.spec->key, key) == 0;
}

[[gnu::noinline]] nr_error* from_other(PyObject* value, Target target, nr_any& out) {
  if (is_wrapper(value)) {
    out = nr_any_object(unwrap(value));
    retain(out);
    return nullptr;
  }
  if (PyBytes_Check(value)) return from_bytes(PyBytes_AS_STRING(value), Py_SIZE(value), out);
  if (PyByteArray_Check(value) && (!target.is_argument || wants(target, "Bytes"))) {
    return from_bytes(PyByteArray_AS_STRING(value), Py_SIZE(value), out);
  }
  if (PyFunction_Check(value) || PyMethod_Check(value) || PyCFunction_Check(value)) {
    return function_from_callable(value, out);
  }
  nr_any special = nr_absent();
  if (nr_error* error = special_scalar_from_python(value, special)) return error;
  if (special.kind != NR_ABSENT) {
    out = special;
    return nullptr;
  }

  const bool wants_array = wants(target, "Array");
  if (wants_array || std::strcmp(Py_TYPE(value)->tp_name, "numpy.ndarray") != 0) {
    const bool wants_enum = target.spec != nullptr && target.spec->kind == NR_KIND_ENUM;
    const Ref simpler(simplify.call("Oii", value, wants_array, wants_enum));
    if (!simpler) return capture_exception();
    if (simpler.get() != value) return from_python(simpler.get(), target, out);
  }
  if (is_tensor_like(value)) return tensor_from_python(value, target.is_argument, out);
  if (PyCallable_Check(value)) return function_from_callable(value, out);
  return make_error(NR_ERROR_TYPE, "noderef cannot hold a Python %s", Py_TYPE(value)->tp_name);
}

}  // namespace

nr_error* from_python_slowly(PyObject* value, Target target, nr_any& out) {
  if (PyList_CheckExact(value) || PyTuple_CheckExact(value)) {
    return from_sequence(value, target, out);
  }
  if (PyUnicode_CheckExact(value)) return from_str(value, out);
  if (PyLong_CheckExact(value)) return from_int(value, out);
  if (PyDict_CheckExact(value)) return from_dict(value, target, out);
  return from_other(value, target, out);
}

int parse_value(PyObject* value, void* out) {
  return succeeded(from_python(value, {}, static_cast<Value*>(out)->any));
}

}  // namespace noderef::python
