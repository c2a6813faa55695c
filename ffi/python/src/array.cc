// noderef.Array: a read-only sequence.
#include "convert.h"
#include "errors.h"
#include "module.h"

namespace noderef::python {
namespace {

struct Iterator {
  PyObject base;
  PyObject* owner;  // The array's wrapper.
  size_t next;
};

PyTypeObject* iterator_class = nullptr;

PyObject* iterator_next(Iterator* self) {
  const auto* array = unwrap<nr_array>(self->owner);
  return self->next < array->size ? to_python(nr_array_item(array, self->next++)) : nullptr;
}

int iterator_traverse(Iterator* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(&self->base));
  Py_VISIT(self->owner);
  return 0;
}

void iterator_dealloc(Iterator* self) {
  PyObject_GC_UnTrack(self);
  const Ref owner(self->owner);
  PyObject_GC_Del(self);
  Py_DECREF(iterator_class);
}

PyObject* array_iter(PyObject* self) {
  Iterator* iterator = PyObject_GC_New(Iterator, iterator_class);
  if (iterator == nullptr) return nullptr;
  iterator->owner = Py_NewRef(self);
  iterator->next = 0;
  PyObject_GC_Track(iterator);
  return &iterator->base;
}

PyObject* array_new(PyTypeObject*, PyObject* args, PyObject* keywords) {
  static const char* names[] = {"", nullptr};
  PyObject* items = nullptr;
  if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O:Array", const_cast<char**>(names), &items)) {
    return nullptr;
  }
  const Ref tuple(items != nullptr ? PySequence_Tuple(items) : PyTuple_New(0));
  Value array;
  return tuple && parse_value(tuple.get(), &array) != 0 ? take_value(array.take()) : nullptr;
}

Py_ssize_t array_length(PyObject* self) { return unwrap<nr_array>(self)->size; }

PyObject* array_item(PyObject* self, Py_ssize_t index) {
  if (index < 0 || index >= array_length(self)) {
    return raise(make_error(NR_ERROR_INDEX, "index out of range for an array of %zd items",
                            array_length(self)));
  }
  return to_python(nr_array_item(unwrap<nr_array>(self), index));
}

PyObject* array_slice(PyObject* self, PyObject* slice) {
  Py_ssize_t start = 0;
  Py_ssize_t stop = 0;
  Py_ssize_t step = 0;
  if (PySlice_Unpack(slice, &start, &stop, &step) != 0) return nullptr;
  const Py_ssize_t count = PySlice_AdjustIndices(array_length(self), &start, &stop, step);
  Scratch<nr_any, 16> items(count);
  if (!items) return PyErr_NoMemory();
  for (Py_ssize_t index = 0; index < count; ++index) {
    items[index] = nr_array_item(unwrap<nr_array>(self), start + index * step);
  }
  nr_array* array = nullptr;
  if (!succeeded(nr_array_make(NR_STORE_ANYS, items.data(), count, NR_BORROW, &array))) {
    return nullptr;
  }
  return wrap_owned(array);
}

PyObject* array_subscript(PyObject* self, PyObject* key) {
  int64_t index = 0;
  if (!read_small_int(key, index)) {
    if (PySlice_Check(key)) return array_slice(self, key);
    index = PyNumber_AsSsize_t(key, PyExc_IndexError);
    if (index == -1 && PyErr_Occurred()) return nullptr;
  }
  return array_item(self, index < 0 ? index + array_length(self) : index);
}

// A list or a tuple compares item by item, as Python would.
PyObject* array_compare(PyObject* self, PyObject* other, int operation) {
  if (!PyList_Check(other) && !PyTuple_Check(other)) return wrapper_compare(self, other, operation);
  const Ref items(PyList_Check(other) ? PySequence_List(self) : PySequence_Tuple(self));
  return items ? PyObject_RichCompare(items.get(), other, operation) : nullptr;
}

}  // namespace

bool add_array_class(PyObject* module) {
  PyType_Slot iterator_slots[] = {slot(Py_tp_iter, PyObject_SelfIter),
                                  slot(Py_tp_iternext, iterator_next),
                                  slot(Py_tp_traverse, iterator_traverse),
                                  slot(Py_tp_dealloc, iterator_dealloc),
                                  {}};
  PyType_Spec iterator_spec = {
      "noderef.ArrayIterator", sizeof(Iterator), 0,
      Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_DISALLOW_INSTANTIATION, iterator_slots};
  iterator_class = reinterpret_cast<PyTypeObject*>(PyType_FromSpec(&iterator_spec));
  PyType_Slot slots[] = {doc_slot("Array(items=(), /)\n--\n\nA read-only sequence."),
                         slot(Py_tp_new, array_new),
                         slot(Py_tp_iter, array_iter),
                         slot(Py_tp_richcompare, array_compare),
                         slot(Py_tp_hash, wrapper_hash),
                         slot(Py_sq_length, array_length),
                         slot(Py_sq_item, array_item),
                         slot(Py_mp_subscript, array_subscript),
                         {}};
  return iterator_class != nullptr && add_builtin_class(module, "noderef.Array", NR_INDEX_ARRAY,
                                                        slots, Py_TPFLAGS_SEQUENCE) != nullptr;
}

}  // namespace noderef::python
