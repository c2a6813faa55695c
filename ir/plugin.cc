// The entry points of libnoderef_ir.
#include "noderef/plugin.h"

#include "formats/tvm/import.h"
#include "formats/tvm/table.h"
#include "formats/tvm_ffi/format.h"
#include "noderef/ir/load.h"
#include "ops/register.h"
#include "src/register.h"
#include "struct_info/register.h"

NR_PLUGIN("ir") {
  noderef::ir::register_nodes();
  noderef::ir::register_struct_info();
  noderef::ir::register_attrs();
  noderef::ir::tvm::register_format();
  noderef::ops::register_operations();
  noderef::ir::tvm_ffi::register_format();
  // Last, since it leaves out the types that are declared above.
  noderef::ir::tvm::defer_table_types();
}

nr_error* nr_ir_load() { return nr_plugin_activate(nr_plugin_entry()); }
