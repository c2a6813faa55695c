// What the IR's tests share.
#pragma once

#include "noderef/ir/load.h"
#include "support/check.h"

namespace test {

// A fixture for TEST_CASE_METHOD.
struct WithIr {
  WithIr() { noderef::check(nr_ir_load()); }
};

// A TVM file whose node 0 is null and whose root is node 1. Single quotes stand for double ones.
inline std::string tvm_file(const std::string& nodes, const std::string& version = "0.19.0",
                            const std::string& tensors = "") {
  std::string text = "{'root':1,'nodes':[{'type_key':''}," + nodes + "],'b64ndarrays':[" + tensors +
                     "],'attrs':{'tvm_version':'" + version + "'}}";
  for (char& letter : text) {
    if (letter == '\'') letter = '"';
  }
  return text;
}

}  // namespace test
