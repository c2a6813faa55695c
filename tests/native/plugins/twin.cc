// Built twice, as a user would copy a dialect and change only its keys.
#include "noderef/noderef.h"

struct Twin {
  NR_NODE(Twin, NAME ".Twin", noderef::Node, "Has one C++ name in both plugins.");
  noderef::String NR_FIELD(owner, "Has a default of its own in each.") = NAME;
};

NR_PLUGIN(NAME) {
  noderef::register_function(NAME ".make", "", {}, [] { return noderef::make<Twin>(); });
}
