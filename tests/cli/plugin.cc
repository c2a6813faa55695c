// A small dialect for the tests of the command line tool.
#include "noderef/ir/ops/definition.h"
#include "noderef/noderef.h"

namespace toy {

using namespace noderef;

struct Box {
  NR_NODE(Box, "toy.Box", Node, "A box. It has two sides.");
  int32_t NR_FIELD(width, "Across.", .min = 1) = required;
  int32_t NR_FIELD(height, "Up.", .min = 1, .max = 9) = 2;
};

struct Scale {
  NR_NODE(Scale, "toy.scale", ops::Definition, "Multiplies by a constant.");
  double NR_FIELD(factor, "The constant.", .min = 0) = 1.5;

  static constexpr ops::Signature signature{.results = 1};
};

}  // namespace toy

NR_PLUGIN("toy") {
  using noderef::register_function;
  noderef::register_types<toy::Box>();
  noderef::ops::register_ops<toy::Scale>();
  register_function("toy.Box.area", "Width times height.", {"self"},
                    [](const toy::Box& box) { return box.width * box.height; });
  register_function("toy.subtract", "Takes b from a.", {"a", {"b", 1}},
                    [](int64_t a, int64_t b) { return a - b; });
  register_function("toy.echo", "Returns its argument.", {"value"},
                    [](const noderef::Any& value) { return value; });
  register_function("toy.length", "Counts bytes.", {"text"},
                    [](const noderef::String& text) { return text.size(); });
  register_function("toy.fail", "Always fails.", {},
                    [] { throw noderef::Error(NR_ERROR_RUNTIME, "two\nlines \x1b[31m"); });
}
