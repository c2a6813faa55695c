/* The relay's C step: IN OUT appends a node with axis 1, and prints the result's hash. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "noderef/c_api.h"
#include "noderef/ir/load.h"

enum { MOST_NODES = 16 };

static void check(nr_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "%s\n", nr_error_message(error));
  exit(1);
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  check(nr_ir_load());
  nr_any root;
  check(nr_load(argv[1], 0, &root));
  const nr_array* before = (const nr_array*)root.as.object;
  if (root.kind != NR_OBJECT || nr_type_index(root.as.object) != NR_INDEX_ARRAY ||
      before->size >= MOST_NODES) {
    check(nr_error_new(NR_ERROR_TYPE, "expected a short array"));
  }

  nr_any items[MOST_NODES];
  for (size_t i = 0; i < before->size; ++i) items[i] = nr_array_item(before, i);
  const nr_keyword axis = {"axis", nr_int(1)};
  nr_object* node = NULL;
  check(nr_make_by_key("relay.attrs.SoftmaxAttrs", &axis, 1, &node));
  items[before->size] = nr_any_object(node);
  nr_array* after = NULL;
  check(nr_array_make(NR_STORE_ANYS, items, before->size + 1, NR_BORROW, &after));

  uint64_t hash = 0;
  check(nr_save(nr_any_object(after), NULL, argv[2]));
  check(nr_hash(nr_any_object(after), 0, &hash));
  printf("%016" PRIx64 "\n", hash);
  nr_release(&after->header);
  nr_release(node);
  nr_any_release(root);
  return 0;
}
