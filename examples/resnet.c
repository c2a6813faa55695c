/* Builds ResNet-18 by name through the C ABI, saves it, loads it and compares the two.
 *
 *   resnet FILE
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "noderef/c_api.h"
#include "noderef/ir/load.h"

enum { kMaxValues = 2048, kMaxParams = 128, kMaxName = 64 };

/* What the model's builder owns. A node keeps its children alive, so all of this can be released
 * once there is a reference to the root. */
static nr_any owned[kMaxValues];
static size_t owned_count;

static nr_any params[kMaxParams];
static size_t param_count;

static void must(nr_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "resnet: %s\n", nr_error_message(error));
  nr_error_free(error);
  exit(EXIT_FAILURE);
}

static void require(bool holds, const char* otherwise) {
  if (!holds) must(nr_error_new(NR_ERROR_RUNTIME, otherwise));
}

static nr_any own(nr_any value) {
  require(owned_count < kMaxValues, "the model has too many values");
  return owned[owned_count++] = value;
}

/* Values */

static nr_any text(const char* content) {
  nr_string string;
  must(nr_string_make(content, strlen(content), &string));
  return own(nr_any_string(string));
}

static nr_any array(nr_storage layout, const void* items, size_t count) {
  nr_array* made = NULL;
  must(nr_array_make(layout, items, count, NR_BORROW, &made));
  return own(nr_any_object(made));
}

static nr_any node(const char* key, const nr_keyword* fields, size_t count) {
  nr_object* made = NULL;
  must(nr_make_by_key(key, fields, count, &made));
  return own(nr_any_object(made));
}

/* A literal list and its length, as two arguments. The length does not evaluate the items. */
#define COUNTED(Item, ...) (Item[]){__VA_ARGS__}, sizeof((Item[]){__VA_ARGS__}) / sizeof(Item)
#define INTS(...) array(NR_STORE_INTS, COUNTED(int64_t, __VA_ARGS__))
#define LIST(...) array(NR_STORE_ANYS, COUNTED(nr_any, __VA_ARGS__))
#define NODE(key, ...) node(key, COUNTED(nr_keyword, __VA_ARGS__))

/* Layers. Fields that are left out take their defaults, and integers become IntImm nodes. */

static nr_any call(const char* op, nr_any args, nr_any attrs) {
  return NODE("relay.Call", {"op", NODE("Op", {"name", text(op)})}, {"args", args},
              {"attrs", attrs});
}

static nr_any param(const char* layer, const char* role, nr_any shape) {
  char name[kMaxName];
  snprintf(name, sizeof name, "%s%s", layer, role);
  const nr_any type = NODE("relay.TensorType", {"shape", shape}, {"dtype", text("float32")});
  require(param_count < kMaxParams, "the model has too many parameters");
  return params[param_count++] = NODE("relay.Var", {"vid", text(name)}, {"type_annotation", type});
}

static nr_any relu(nr_any x) { return call("nn.relu", LIST(x), nr_none()); }

/* A convolution with no bias, then batch normalization. */
static nr_any conv_norm(nr_any x, const char* block, const char* part, int in, int out, int kernel,
                        int stride) {
  char layer[kMaxName / 2];
  snprintf(layer, sizeof layer, "%s%s", block, part);
  const int pad = kernel / 2;
  const nr_any weight = param(layer, "_weight", INTS(out, in, kernel, kernel));
  x = call("nn.conv2d", LIST(x, weight),
           NODE("relay.attrs.Conv2DAttrs", {"strides", INTS(stride, stride)},
                {"padding", INTS(pad, pad)}, {"channels", nr_int(out)},
                {"kernel_size", INTS(kernel, kernel)}));

  const nr_any gamma = param(layer, "_gamma", INTS(out));
  const nr_any beta = param(layer, "_beta", INTS(out));
  const nr_any mean = param(layer, "_mean", INTS(out));
  const nr_any variance = param(layer, "_var", INTS(out));
  x = call("nn.batch_norm", LIST(x, gamma, beta, mean, variance),
           NODE("relay.attrs.BatchNormAttrs", {"epsilon", nr_float(2e-5)}));
  return NODE("relay.TupleGetItem", {"tuple_value", x}, {"index", nr_int(0)});
}

static nr_any residual_block(nr_any x, int number, int in, int out) {
  char block[kMaxName / 4];
  snprintf(block, sizeof block, "block%d", number);
  const int stride = in == out ? 1 : 2;
  nr_any y = relu(conv_norm(x, block, "a", in, out, 3, stride));
  y = conv_norm(y, block, "b", out, out, 3, 1);
  if (in != out) x = conv_norm(x, block, "skip", in, out, 1, stride);
  return relu(call("add", LIST(y, x), nr_none()));
}

static nr_any classifier(nr_any x, int features, int classes) {
  x = call("nn.global_avg_pool2d", LIST(x), node("relay.attrs.GlobalPool2DAttrs", NULL, 0));
  x = call("nn.batch_flatten", LIST(x), nr_none());
  x = call("nn.dense", LIST(x, param("fc", "_weight", INTS(classes, features))),
           NODE("relay.attrs.DenseAttrs", {"units", nr_int(classes)}));
  x = call("nn.bias_add", LIST(x, param("fc", "_bias", INTS(classes))),
           node("relay.attrs.BiasAddAttrs", NULL, 0));
  return call("nn.softmax", LIST(x), node("relay.attrs.SoftmaxAttrs", NULL, 0));
}

/* The caller owns the module. */
static nr_any build_resnet18(void) {
  int channels = 64;
  nr_any x = param("data", "", INTS(1, 3, 224, 224));
  x = relu(conv_norm(x, "stem", "", 3, channels, 7, 2));
  x = call("nn.max_pool2d", LIST(x),
           NODE("relay.attrs.MaxPool2DAttrs", {"pool_size", INTS(3, 3)}, {"strides", INTS(2, 2)},
                {"padding", INTS(1, 1)}));
  for (int block = 0; block < 8; ++block) {
    const int wider = 64 << (block / 2);
    x = residual_block(x, block + 1, channels, wider);
    channels = wider;
  }
  x = classifier(x, channels, 1000);

  const nr_entry entry = {
      NODE("GlobalVar", {"name_hint", text("main")}),
      NODE("relay.Function", {"params", array(NR_STORE_ANYS, params, param_count)}, {"body", x})};
  nr_map* functions = NULL;
  must(nr_map_make(&entry, 1, NR_BORROW, &functions));
  const nr_any module = NODE("IRModule", {"functions", own(nr_any_object(functions))});

  nr_any_retain(module);
  while (owned_count != 0) nr_any_release(owned[--owned_count]);
  param_count = 0;
  return module;
}

/* Reading it back */

static unsigned count_of(nr_any root, const char* key) {
  const nr_type* type = NULL;
  nr_array* found = NULL;
  must(nr_type_find(key, &type));
  must(nr_collect(root, type, 0, &found));
  const unsigned count = found->size;
  nr_release(&found->header);
  return count;
}

static void summarize(nr_any module, const char* path) {
  uint64_t hash = 0;
  must(nr_hash(module, 0, &hash));
  printf("ResNet-18: %u nodes, %u calls, %u convolutions, %u parameters\n",
         count_of(module, "Node"), count_of(module, "relay.Call"),
         count_of(module, "relay.attrs.Conv2DAttrs"), count_of(module, "relay.Var"));
  printf("saved to %s, loaded and found equal; hash %016" PRIx64 "\n", path, hash);
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: resnet FILE\n");
    return 2;
  }
  must(nr_abi_check(NR_ABI_VERSION));
  must(nr_ir_load());
  const int64_t live_before = nr_live_objects();

  const nr_any built = build_resnet18();
  must(nr_check_scopes(built));
  must(nr_save(built, NULL, argv[1]));

  nr_any loaded = nr_none();
  bool equal = false;
  must(nr_load(argv[1], 0, &loaded));
  must(nr_equal(built, loaded, NR_EXACT, &equal));
  require(equal, "the loaded model differs from the saved one");
  summarize(loaded, argv[1]);

  nr_any_release(built);
  nr_any_release(loaded);
  require(nr_live_objects() == live_before, "some objects were not freed");
  printf("every object was freed\n");
  return 0;
}
