// The interpreter lock, native threads and shutdown.
#pragma once

#include <span>

#include "support.h"

namespace noderef::python {

inline bool holds_lock() {
#if PY_VERSION_HEX >= 0x030D0000
  return PyThreadState_GetUnchecked() != nullptr;
#else
  // Before 3.12 this is the state of whichever thread has the lock.
  const PyThreadState* current = _PyThreadState_UncheckedGet();
  return current != nullptr && current == PyGILState_GetThisThreadState();
#endif
}

// True once the interpreter has begun to exit. No thread may then start to wait for its lock.
bool is_exiting();

// Runs `body`, which returns an nr_error*, under the lock, from any thread.
template <class Body>
nr_error* with_lock(const Body& body) {
  if (holds_lock()) [[likely]] {
    return body();
  }
  if (is_exiting()) return nr_error_new(NR_ERROR_RUNTIME, "cannot call Python: it is exiting");
  const PyGILState_STATE state = PyGILState_Ensure();
  nr_error* error = body();
  PyGILState_Release(state);
  return error;
}

// How many calls are working on functions or handles without the lock. Reference counts can then
// change in the middle of a garbage collection, which must not rely on them.
extern size_t unlocked_foreign_calls;

inline bool has_foreign(nr_any value) {
  return value.kind == NR_OBJECT && (value.as.object->tag & NR_HAS_FOREIGN) != 0;
}

// Runs `body`, which returns an nr_error* and works on `inputs`, while other threads run Python.
template <class Body>
nr_error* without_lock(std::span<const nr_any> inputs, const Body& body) {
  bool foreign = false;
  for (const nr_any& input : inputs) foreign |= has_foreign(input);
  unlocked_foreign_calls += foreign;
  PyThreadState* state = PyEval_SaveThread();
  nr_error* error = body();
  PyEval_RestoreThread(state);
  unlocked_foreign_calls -= foreign;
  return error;
}

// Whether work on the whole graph below `root` is worth giving up the lock for. Getting it back
// from a busy thread takes milliseconds.
bool is_large(nr_any root);

template <class Body>
nr_error* on_graph(nr_any root, const Body& body) {
  return is_large(root) ? without_lock({&root, 1}, body) : body();
}

// An nr_release_fn for a PyObject*. It never waits for the lock, whose holder may be waiting for
// this thread: without the lock, the reference is dropped later.
void release_reference(void* object);

// Drops the references that other threads have left. Needs the lock.
void release_postponed();

}  // namespace noderef::python
