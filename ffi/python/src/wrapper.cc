#include "wrapper.h"

#include <vector>

#include "classes.h"
#include "convert.h"
#include "errors.h"
#include "function.h"
#include "identity_table.h"
#include "interpreter.h"
#include "module.h"

namespace noderef::python {

PyTypeObject* object_class = nullptr;

namespace {

constinit IdentityTable<Wrapper> live_wrappers;

constexpr size_t kMostSpares = 256;
Wrapper* spares[kMostSpares];
size_t spare_count = 0;

// Only a graph that holds a function can lead back to a Python object.
bool needs_tracking(const nr_object* object) { return (object->tag & NR_HAS_FOREIGN) != 0; }

// A wrapper with a __dict__ stays in the table while that is being cleared.
bool is_alive(Wrapper* wrapper) { return wrapper != nullptr && Py_REFCNT(&wrapper->base) > 0; }

void keep_spare(Wrapper* wrapper) {
  if (spare_count < kMostSpares) {
    spares[spare_count++] = wrapper;
  } else {
    PyObject_GC_Del(wrapper);
  }
}

// Takes a reference to the object. Finding the class and allocating can both run Python code,
// which may wrap the same object meanwhile.
[[gnu::noinline]] PyObject* wrap_slowly(const nr_object* object) {
  Value owned(nr_any_object(object));
  const NodeClass* node_class = class_for(nr_type_of(object));
  if (node_class == nullptr) return nullptr;
  PyTypeObject* type = node_class->python;
  Ref fresh(type->tp_alloc(type, 0));
  if (!fresh) return nullptr;
  if (!live_wrappers.make_room()) return PyErr_NoMemory();
  auto& slot = live_wrappers.probe(object);
  if (is_alive(slot.value)) return Py_NewRef(&slot.value->base);

  auto* wrapper = reinterpret_cast<Wrapper*>(fresh.get());
  wrapper->object = owned.take().as.object;
  if (nr_type_index(object) == NR_INDEX_FUNCTION) wrapper->call = call_function;
  if (node_class->is_plain && !needs_tracking(object)) PyObject_GC_UnTrack(wrapper);
  live_wrappers.fill(slot, object, wrapper);
  return fresh.release();
}

template <nr_ownership kOwnership>
PyObject* wrap_as(const nr_object* object) {
  auto& slot = live_wrappers.probe(object);
  if (is_alive(slot.value)) {
    PyObject* found = Py_NewRef(&slot.value->base);
    if (kOwnership == NR_MOVE) release(object);
    return found;
  }
  if (kOwnership == NR_BORROW) nr_add_reference(object);
  const NodeClass* node_class = known_class(nr_type_index(object));
  if (node_class == nullptr || !node_class->is_plain || spare_count == 0 ||
      needs_tracking(object) || !live_wrappers.has_room()) [[unlikely]] {
    return wrap_slowly(object);
  }
  Wrapper* wrapper = spares[--spare_count];
  wrapper->object = object;
  wrapper->hash = 0;
  live_wrappers.fill(slot, object, wrapper);
  return PyObject_Init(&wrapper->base, node_class->python);
}

PyObject* print(PyObject* self, uint32_t flags) {
  const nr_any value = nr_any_object(unwrap(self));
  nr_string text;
  const auto work = [&] { return nr_print(value, flags, 0, &text); };
  if (!succeeded(flags == NR_PRINT_ONE_LINE ? work() : on_graph(value, work))) return nullptr;
  return take_string(text);
}

PyObject* wrapper_repr(PyObject* self) { return print(self, NR_PRINT_ONE_LINE); }
PyObject* wrapper_str(PyObject* self) { return print(self, 0); }

int refuse_assignment(PyObject* self, PyObject* name, PyObject*) {
  const nr_type* type = nr_type_of(unwrap(self));
  PyErr_Format(PyExc_AttributeError, "cannot change '%U': a %s is immutable%s", name, type->key,
               type->index > NR_INDEX_NODE ? ". Use noderef.replace to get a changed copy" : "");
  return -1;
}

PyObject* refuse_new(PyTypeObject* type, PyObject*, PyObject*) {
  return raise(make_error(NR_ERROR_TYPE, "%s cannot be constructed directly", type->tp_name));
}

}  // namespace

PyObject* wrap(const nr_object* object) { return wrap_as<NR_BORROW>(object); }

PyObject* wrap_owned(const void* object) {
  return wrap_as<NR_MOVE>(static_cast<const nr_object*>(object));
}

void wrapper_dealloc(PyObject* self) {
  auto* wrapper = reinterpret_cast<Wrapper*>(self);
  const nr_object* object = wrapper->object;
  PyTypeObject* type = Py_TYPE(self);
  const bool is_plain = is_plain_wrapper(self);
  if (!is_plain || object == nullptr || needs_tracking(object)) PyObject_GC_UnTrack(self);
  if (object != nullptr) {
    auto& slot = live_wrappers.probe(object);
    if (slot.value == wrapper) live_wrappers.erase(slot);
  }
  if (is_plain) {
    keep_spare(wrapper);
  } else {
    type->tp_free(self);
  }
  Py_DECREF(type);
  if (object != nullptr) release(object);
}

// There is no tp_clear: a node cannot be changed to close a cycle, so some mutable Python object
// in it can be cleared to open it.
int wrapper_traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(self));
  const nr_object* object = unwrap(self);
  if (object == nullptr || !needs_tracking(object) || unlocked_foreign_calls != 0) return 0;
  struct Visit {
    visitproc visit;
    void* arg;
    int result;
  } state{visit, arg, 0};
  const auto on_foreign = [](void* context, const nr_object* foreign) {
    auto& [visit, arg, result] = *static_cast<Visit*>(context);
    PyObject* callable = callable_of(foreign);
    if (callable != nullptr && result == 0) result = visit(callable, arg);
  };
  nr_error_free(nr_visit_foreign(object, on_foreign, &state));
  return state.result;
}

PyObject* wrapper_compare(PyObject* self, PyObject* other, int operation) {
  if ((operation != Py_EQ && operation != Py_NE) || !is_wrapper(other)) Py_RETURN_NOTIMPLEMENTED;
  bool equal = self == other;
  if (!equal &&
      !succeeded(nr_equal(nr_any_object(unwrap(self)), nr_any_object(unwrap(other)), 0, &equal))) {
    return nullptr;
  }
  return PyBool_FromLong(equal == (operation == Py_EQ));
}

Py_hash_t wrapper_hash(PyObject* self) {
  auto* wrapper = reinterpret_cast<Wrapper*>(self);
  const bool can_keep = nr_type_index(wrapper->object) != NR_INDEX_FUNCTION;
  if (can_keep && wrapper->hash != 0) return wrapper->hash;
  uint64_t bits = 0;
  if (!succeeded(nr_hash(nr_any_object(wrapper->object), 0, &bits))) return -1;
  const auto hash = static_cast<Py_hash_t>(bits >> 1U);  // Never -1, which would mean failure.
  if (can_keep) wrapper->hash = hash;
  return hash;
}

PyTypeObject* add_builtin_class(PyObject* module, const char* name, nr_builtin_type index,
                                PyType_Slot* slots, unsigned long flags) {
  std::vector<PyType_Slot> all = {slot(Py_tp_dealloc, wrapper_dealloc),
                                  slot(Py_tp_traverse, wrapper_traverse)};
  for (; slots->slot != 0; ++slots) all.push_back(*slots);
  all.push_back({});
  PyType_Spec spec = {name, sizeof(Wrapper), 0,
                      static_cast<unsigned>(Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | flags),
                      all.data()};
  auto* type = reinterpret_cast<PyTypeObject*>(
      PyType_FromSpecWithBases(&spec, reinterpret_cast<PyObject*>(object_class)));
  if (type == nullptr || PyModule_AddType(module, type) != 0) return nullptr;
  return remember_class(type, nr_type_table[index], nullptr) != nullptr ? type : nullptr;
}

bool add_object_class(PyObject* module) {
  PyType_Slot slots[] = {
      doc_slot("Anything that the runtime counts. It is immutable, and `==` is structural."),
      slot(Py_tp_new, refuse_new),
      slot(Py_tp_richcompare, wrapper_compare),
      slot(Py_tp_hash, wrapper_hash),
      slot(Py_tp_repr, wrapper_repr),
      slot(Py_tp_str, wrapper_str),
      slot(Py_tp_setattro, refuse_assignment),
      {}};
  object_class =
      add_builtin_class(module, "noderef.Object", NR_INDEX_OBJECT, slots, Py_TPFLAGS_BASETYPE);
  return object_class != nullptr;
}

}  // namespace noderef::python
