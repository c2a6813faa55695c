/* A small dialect as a plugin in plain C:
 *
 *   noderef --plugin libgeometry.so new geometry.Box width=2
 */
#include <stddef.h>

#include "noderef/c_api.h"

typedef struct box {
  nr_object header;
  double width;
  double height;
} box;

static nr_error* register_box(void) {
  const nr_field_desc fields[] = {
      {.size = sizeof(nr_field_desc),
       .name = "width",
       .spec = "f64",
       .doc = "Along x.",
       .offset = offsetof(box, width),
       .min = nr_int(0)},
      {.size = sizeof(nr_field_desc),
       .name = "height",
       .spec = "f64",
       .doc = "Along y.",
       .offset = offsetof(box, height),
       .default_value = nr_float(1),
       .min = nr_int(0)},
  };
  const nr_type_desc type = {.size = sizeof(nr_type_desc),
                             .key = "geometry.Box",
                             .doc = "A rectangle.",
                             .instance_size = sizeof(box),
                             .fields = fields,
                             .field_count = 2};
  return nr_type_register(&type, NULL);
}

/* The runtime has checked that there is one argument, and that it is a box. */
static nr_error* area(const nr_function* self, const nr_any* args, size_t count, nr_any* result) {
  const box* shape = (const box*)args[0].as.object;
  (void)self;
  (void)count;
  *result = nr_float(shape->width * shape->height);
  return NULL;
}

static nr_error* register_area(void) {
  const nr_field_desc param = {
      .size = sizeof(nr_field_desc), .name = "box", .spec = "geometry.Box"};
  const nr_function_desc desc = {.size = sizeof(nr_function_desc),
                                 .body = area,
                                 .name = "geometry.Box.area",
                                 .doc = "The width times the height.",
                                 .params = &param,
                                 .param_count = 1,
                                 .result = "f64"};
  nr_function* function = NULL;
  nr_error* error = nr_function_make(&desc, &function);
  if (error != NULL) return error;
  error = nr_function_register(desc.name, function, false);
  nr_release(&function->header);
  return error;
}

static nr_error* initialize(void) {
  nr_error* error = register_box();
  return error != NULL ? error : register_area();
}

NR_DEFINE_PLUGIN("geometry", initialize)
