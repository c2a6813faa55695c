/* A plugin whose name and behaviour the build chooses. It registers the type NAME.Own, and then the
 * function FUNCTION. */
#include "noderef/c_api.h"

#ifndef FUNCTION
#define FUNCTION NAME ".runs"
#endif
#ifndef NEEDS
#define NEEDS NULL
#endif
#ifdef FROM_THE_FUTURE
#undef NR_ABI_VERSION
#define NR_ABI_VERSION ((NR_ABI_MAJOR + 1) << 16U)
#endif

static int64_t runs;

static nr_error* count_runs(const nr_function* self, const nr_any* args, size_t count,
                            nr_any* result) {
  (void)self, (void)args, (void)count;
  *result = nr_int(runs);
  return NULL;
}

static nr_error* initialize(void) {
  const nr_type_desc type = {.size = sizeof type, .key = NAME ".Own"};
  const nr_function_desc desc = {.size = sizeof desc, .body = count_runs, .name = FUNCTION};
  nr_function* function = NULL;
  nr_error* error = nr_type_register(&type, NULL);
  ++runs;
  if (error == NULL) error = nr_function_make(&desc, &function);
  if (error == NULL) error = nr_function_register(FUNCTION, function, false);
  nr_release((nr_object*)function);
  return error;
}

NR_DEFINE_DEPENDENT_PLUGIN(NAME, initialize, NEEDS)
