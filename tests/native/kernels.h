// Binds the functions of kernels.c, and declares the node types that match its structs.
#pragma once

#include "support/check.h"

inline noderef::Function kernel(const std::string& prototype) {
  return noderef::c_function(BUILD_DIR "/libkernels.so", prototype.c_str());
}

inline noderef::Function libc(const std::string& prototype) {
  return noderef::c_function("libc.so.6", prototype.c_str());
}

NR_ENUM(Mode, "native.Mode", unset, fast = 4, exact);

struct Point {
  NR_NODE(Point, "native.Point", noderef::Node, "Fits in a register.");
  float NR_FIELD(x, "") = 0;
  float NR_FIELD(y, "") = 0;
};

struct Settings {
  NR_NODE(Settings, "native.Settings", noderef::Node, "Has padding, a struct and an array.");
  int8_t NR_FIELD(shift, "") = 0;
  double NR_FIELD(scale, "") = 1.5;
  bool NR_FIELD(flip, "") = false;
  Mode NR_FIELD(mode, "") = Mode::fast;
  noderef::Ref<Point> NR_FIELD(origin, "") = noderef::required;
  noderef::Array<int16_t> NR_FIELD(strides, "", .size = 3) = {1, 2, 3};
};

struct Quotient {
  NR_NODE(Quotient, "native.Quotient", noderef::Node, "C's div_t.");
  int32_t NR_FIELD(quot, "") = 0;
  int32_t NR_FIELD(rem, "") = 0;
};

struct Labelled {
  NR_NODE(Labelled, "native.Labelled", noderef::Node, "Not plain data.");
  noderef::String NR_FIELD(label, "") = "";
};

struct Chain {
  NR_NODE(Chain, "native.Chain", noderef::Node, "Would contain itself.");
  noderef::Ref<Chain> NR_FIELD(next, "") = noderef::required;
};
