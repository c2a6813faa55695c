// Decides, by reflection alone, which nodes of a graph get a box and which fold into a label.
#pragma once

#include <string>
#include <vector>

#include "noderef/any.h"

namespace noderef::cli {

struct Box {
  std::string title;  // Empty for a stub, which stands for what lies past the limit.
  std::string subtitle;
  std::vector<std::string> lines;
  bool is_variable = false;
};

// From a value to its user, by index of box.
struct Arrow {
  size_t from;
  size_t to;
  std::string label;
};

struct Diagram {
  std::vector<Box> boxes;
  std::vector<Arrow> arrows;
  bool is_cut = false;
};

// Breadth first from the root, up to `limit` boxes.
Diagram make_diagram(const Any& root, size_t limit);

}  // namespace noderef::cli
