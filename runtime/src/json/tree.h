// Tree form: nested objects, for people and jq.
#pragma once

#include "json/document.h"
#include "types/spec.h"

namespace noderef::impl {

// `spec` is what the reader will know of the value. With `coerces`, a node that its integer
// coerces to is written as that integer, which only a reader with the same coercion can load.
Json to_tree(nr_any value, const Spec& spec, bool coerces = false);

Any from_tree(const Json& tree);

String write_tree(nr_any root);

}  // namespace noderef::impl
