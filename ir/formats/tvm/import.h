// The format "tvm": the JSON that tvm.ir.save_json wrote in TVM 0.8 to 0.19.
#pragma once

namespace noderef::ir::tvm {

void register_format();

}  // namespace noderef::ir::tvm
