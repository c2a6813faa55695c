/* The entry points through which the library reaches the functions that callback.go exports. */
#include <pthread.h>

#include "bridge.h"

static const char error_owner = 0;

/* Go's stacks grow, but each nested callback also takes from the thread's C stack, which has the
 * default size. A goroutine stays on its thread while it is inside a callback, so thread-locals are
 * right here. */
static __thread size_t nesting;
static __thread uintptr_t outermost_frame;

/* Counts a callback in, unless those around it have used half the stack. */
static nr_error* enter(void) {
  const uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
  if (nesting == 0) {
    outermost_frame = frame;
  } else {
    size_t size = 0;
    pthread_attr_t defaults;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &size);
    pthread_attr_destroy(&defaults);
    if (outermost_frame > frame + size / 2) {
      return nr_error_new(NR_ERROR_RUNTIME, "Go callbacks are nested too deeply for the C stack");
    }
  }
  ++nesting;
  return NULL;
}

static nr_error* leave(nr_error* error) {
  --nesting;
  return error;
}

static void release_handle(void* context) { nrgoRelease((uintptr_t)context); }

static nr_error* call_body(const nr_function* self, const nr_any* args, size_t count,
                           nr_any* result) {
  nr_error* error = enter();
  return error ? error : leave(nrgoCall((uintptr_t)self->context, (uintptr_t)args, count, result));
}

static nr_error* rewrite_node(void* context, const nr_object* node, const nr_object* original,
                              nr_any* result) {
  nr_error* error = enter();
  if (error) return error;
  return leave(nrgoRewrite((uintptr_t)context, (uintptr_t)node, node != original, result));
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
