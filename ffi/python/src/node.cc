// Constructing and replacing nodes.
#include <algorithm>
#include <span>

#include "classes.h"
#include "convert.h"
#include "errors.h"
#include "module.h"
#include "wrapper.h"

namespace noderef::python {
namespace {

constexpr size_t kUsualFields = 16;

size_t count_of(PyObject* keywords) { return keywords != nullptr ? PyTuple_GET_SIZE(keywords) : 0; }

[[gnu::noinline]] nr_error* find_field_by_text(const NodeClass& node_class, PyObject* name,
                                               const nr_field*& field) {
  const nr_type* type = node_class.type;
  for (size_t index = 0; index < type->field_count; ++index) {
    if (PyUnicode_Compare(PyTuple_GET_ITEM(node_class.names, index), name) == 0) {
      field = type->fields[index];
      return nullptr;
    }
  }
  const char* text = nullptr;
  return PyArg_Parse(name, "s", &text) ? nr_type_field(type, text, &field) : capture_exception();
}

// Keywords in source code are interned, so their addresses tell them apart.
[[gnu::always_inline]] inline nr_error* find_field(const NodeClass& node_class, PyObject* name,
                                                   const nr_field*& field) {
  for (size_t index = 0; index < node_class.type->field_count; ++index) {
    if (PyTuple_GET_ITEM(node_class.names, index) == name) {
      field = node_class.type->fields[index];
      return nullptr;
    }
  }
  return find_field_by_text(node_class, name, field);
}

[[gnu::always_inline]] inline nr_error* convert_field(const nr_type* type, const nr_field* field,
                                                      PyObject* value, nr_any& out) {
  nr_error* error = from_python(value, {field->spec}, out);
  return error != nullptr ? error_at(error, "%s, field '%s'", type->key, field->name) : nullptr;
}

// Leaves owned values, or NR_ABSENT, in all of `values`, even if it fails.
nr_error* gather_fields(const NodeClass& node_class, PyObject* const* args, size_t count,
                        PyObject* keywords, nr_any* values) {
  const nr_type* type = node_class.type;
  std::fill_n(values, type->field_count, nr_absent());
  if (count > type->field_count) {
    return make_error(NR_ERROR_TYPE, "%s has %zu fields, but got %zu values", type->key,
                      type->field_count, count);
  }
  for (size_t index = 0; index < count; ++index) {
    if (nr_error* error = convert_field(type, type->fields[index], args[index], values[index])) {
      return error;
    }
  }
  for (size_t index = 0; index < count_of(keywords); ++index) {
    const nr_field* field = nullptr;
    if (nr_error* error = find_field(node_class, PyTuple_GET_ITEM(keywords, index), field)) {
      return error;
    }
    if (values[field->index].kind != NR_ABSENT) {
      return make_error(NR_ERROR_TYPE, "%s got two values for field '%s'", type->key, field->name);
    }
    if (nr_error* error = convert_field(type, field, args[count + index], values[field->index])) {
      return error;
    }
  }
  return nullptr;
}

PyObject* construct(const NodeClass* node_class, PyObject* const* args, size_t count,
                    PyObject* keywords) {
  if (node_class == nullptr) return nullptr;
  const nr_type* type = node_class->type;
  Scratch<nr_any, kUsualFields> values(type->field_count);
  if (!values) return PyErr_NoMemory();
  if (nr_error* error = gather_fields(*node_class, args, count, keywords, values.data())) {
    for (const nr_any& value : std::span(values.data(), type->field_count)) release(value);
    return raise(error);
  }
  nr_object* node = nullptr;
  if (!succeeded(nr_make_positional(type, values.data(), type->field_count, NR_MOVE, &node))) {
    return nullptr;
  }
  return wrap_owned(node);
}

// Reached by a class that has no type yet, and by an explicit call of __new__.
PyObject* node_new(PyTypeObject* python, PyObject* args, PyObject* keywords) {
  auto* callable = reinterpret_cast<PyObject*>(python);
  if (class_named_by(callable) == nullptr) return nullptr;
  if (python->tp_vectorcall == nullptr) {
    return raise(make_error(NR_ERROR_TYPE, "Node is abstract: construct one of its subtypes"));
  }
  return PyVectorcall_Call(callable, args, keywords);
}

PyObject* make(PyObject*, PyObject* const* args, Py_ssize_t count, PyObject* keywords) {
  if (count == 0) return raise(make_error(NR_ERROR_TYPE, "make needs a type key"));
  return construct(class_named_by(args[0]), args + 1, count - 1, keywords);
}

PyObject* replace(PyObject*, PyObject* const* args, Py_ssize_t count, PyObject* keywords) {
  if (count != 1 || !is_wrapper(args[0]) || nr_type_index(unwrap(args[0])) <= NR_INDEX_NODE) {
    return raise(make_error(NR_ERROR_TYPE, "replace takes one node, and its fields by keyword"));
  }
  const NodeClass& node_class = *known_class(nr_type_index(unwrap(args[0])));
  Scratch<nr_keyword, kUsualFields> changes(count_of(keywords));
  if (!changes) return PyErr_NoMemory();
  nr_error* error = nullptr;
  size_t used = 0;
  while (error == nullptr && used < count_of(keywords)) {
    const nr_field* field = nullptr;
    error = find_field(node_class, PyTuple_GET_ITEM(keywords, used), field);
    if (error != nullptr) break;
    changes[used] = {field->name, nr_none()};
    error = convert_field(node_class.type, field, args[1 + used], changes[used].value);
    ++used;
  }
  nr_object* node = nullptr;
  if (error == nullptr) error = nr_replace(unwrap(args[0]), changes.data(), used, &node);
  for (const nr_keyword& change : std::span(changes.data(), used)) release(change.value);
  return succeeded(error) ? wrap_owned(node) : nullptr;
}

}  // namespace

PyObject* construct_node(PyObject* python, PyObject* const* args, size_t flags,
                         PyObject* keywords) {
  return construct(classes_by_address.find(python), args, PyVectorcall_NARGS(flags), keywords);
}

bool add_node_class(PyObject* module) {
  static PyMethodDef functions[] = {
      method("make", make, METH_FASTCALL | METH_KEYWORDS,
             "make(key, /, *values, **fields)\n--\n\n"
             "Constructs a node. Fields that are left out take their defaults."),
      method("replace", replace, METH_FASTCALL | METH_KEYWORDS,
             "replace(node, /, **fields)\n--\n\n"
             "A copy with some fields changed, or the node itself if none differs."),
      {}};
  PyType_Slot slots[] = {doc_slot("The base of every node class."), slot(Py_tp_new, node_new), {}};
  return add_builtin_class(module, "noderef.Node", NR_INDEX_NODE, slots, Py_TPFLAGS_BASETYPE) !=
             nullptr &&
         PyModule_AddFunctions(module, functions) == 0;
}

}  // namespace noderef::python
