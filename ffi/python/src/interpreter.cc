#include "interpreter.h"

#include <pthread.h>

#include <atomic>
#include <mutex>
#include <vector>

#include "module.h"

namespace noderef::python {

size_t unlocked_foreign_calls = 0;

namespace {

std::atomic<bool> exiting{false};

// Guards the two below, and orders Py_AddPendingCall before the interpreter's exit.
std::mutex postponed_mutex;
std::vector<PyObject*>& postponed = *new std::vector<PyObject*>;
bool release_is_scheduled = false;

PyObject* note_exit(PyObject*, PyObject*) {
  {
    const std::lock_guard lock(postponed_mutex);
    exiting = true;
  }
  release_postponed();
  Py_RETURN_NONE;
}

// Subtracts the size of the graph from `budget`, until that is spent. Each level of recursion
// spends some, so the budget also bounds the depth.
void spend(const nr_object* object, int64_t& budget) {
  if (object == nullptr || --budget < 0) return;
  const auto spend_on = [&](nr_any value) { spend(nr_any_counted(value), budget); };
  constexpr uint64_t kBytesLikeOneNode = 1024;
  switch (nr_type_index(object)) {
    case NR_INDEX_STRING:
    case NR_INDEX_BYTES:
      budget -=
          static_cast<int64_t>(reinterpret_cast<const nr_bytes*>(object)->size / kBytesLikeOneNode);
      return;
    case NR_INDEX_TENSOR:
      budget -= static_cast<int64_t>(reinterpret_cast<const nr_tensor*>(object)->byte_size /
                                     kBytesLikeOneNode);
      return;
    case NR_INDEX_ARRAY: {
      const auto* array = reinterpret_cast<const nr_array*>(object);
      budget -= array->size / 8;
      for (size_t i = 0; i < array->size && budget >= 0; ++i) spend_on(nr_array_item(array, i));
      return;
    }
    case NR_INDEX_MAP: {
      const auto* map = reinterpret_cast<const nr_map*>(object);
      budget -= map->size;
      for (size_t i = 0; i < map->size && budget >= 0; ++i) spend_on(nr_map_entries(map)[i].value);
      return;
    }
    default: break;
  }
  const nr_type* type = nr_type_of(object);
  for (const nr_field* field : std::span(type->fields, type->field_count)) {
    const char* place = reinterpret_cast<const char*>(object) + field->offset;
    if (field->spec->stored_as == NR_KIND_OBJECT) {
      spend(*reinterpret_cast<const nr_object* const*>(place), budget);
    } else if (field->spec->stored_as == NR_KIND_ANY) {
      spend_on(*reinterpret_cast<const nr_any*>(place));
    }
  }
}

}  // namespace

bool is_exiting() { return exiting; }

bool is_large(nr_any root) {
  int64_t budget = 500;
  spend(nr_any_counted(root), budget);
  return budget < 0;
}

void release_reference(void* object) {
  if (holds_lock()) {
    Py_DECREF(static_cast<PyObject*>(object));
    return;
  }
  const std::lock_guard lock(postponed_mutex);
  if (exiting) return;
  postponed.push_back(static_cast<PyObject*>(object));
  const auto run = [](void*) {
    release_postponed();
    return 0;
  };
  if (!release_is_scheduled) release_is_scheduled = Py_AddPendingCall(run, nullptr) == 0;
}

void release_postponed() {
  std::vector<PyObject*> objects;
  {
    const std::lock_guard lock(postponed_mutex);
    objects.swap(postponed);
    release_is_scheduled = false;
  }
  for (PyObject* object : objects) Py_DECREF(object);
}

bool add_interpreter_hooks(PyObject*) {
  const auto unlock = [] { postponed_mutex.unlock(); };
  pthread_atfork([] { postponed_mutex.lock(); }, unlock, unlock);
  static PyMethodDef definition = method("note_exit", note_exit, METH_NOARGS);
  static Imported at_exit("atexit", "register");
  const Ref handler(PyCFunction_New(&definition, nullptr));
  return handler && Ref(at_exit.call("O", handler.get()));
}

}  // namespace noderef::python
