/* The entry points through which the library reaches the functions that callback.go exports. */
#include "bridge.h"

/* Go's stacks grow, but each callback also takes from the thread's fixed C stack. A goroutine stays
 * on its thread while it is inside a callback, so a thread-local count is right here. */
#define MAX_NESTING 1000
static __thread int nesting;

static const char error_owner = 0;

static nr_error* too_deep(void) {
  return nr_error_new(NR_ERROR_RUNTIME, "Go callbacks are nested more than 1000 deep");
}

static void release_handle(void* context) { nrgoRelease((uintptr_t)context); }

static nr_error* call_body(const nr_function* self, const nr_any* args, size_t count,
                           nr_any* result) {
  if (nesting == MAX_NESTING) return too_deep();
  ++nesting;
  nr_error* error = nrgoCall((uintptr_t)self->context, (uintptr_t)args, count, result);
  --nesting;
  return error;
}

static nr_error* rewrite_node(void* context, const nr_object* node, const nr_object* original,
                              nr_any* result) {
  if (nesting == MAX_NESTING) return too_deep();
  ++nesting;
  nr_error* error = nrgoRewrite((uintptr_t)context, (uintptr_t)node, node != original, result);
  --nesting;
  return error;
}

nr_error* nrgo_function_make(nr_function_desc desc, uintptr_t handle, nr_function** out) {
  desc.body = call_body;
  desc.context = (void*)handle;
  desc.release = release_handle;
  return nr_function_make(&desc, out);
}

nr_error* nrgo_rewrite(nr_any root, const nr_type* of, uintptr_t handle, nr_any* out) {
  return nr_rewrite(root, of, rewrite_node, (void*)handle, out);
}

nr_error* nrgo_error_new(nr_error_kind kind, const char* message, uintptr_t handle) {
  return nr_error_new_foreign(kind, message, &error_owner, (void*)handle, release_handle);
}

uintptr_t nrgo_error_handle(const nr_error* error) {
  return (uintptr_t)nr_error_payload(error, &error_owner);
}
