// The entry points of libnoderef_ir.
#include "noderef/plugin.h"

#include "noderef/ir/load.h"
#include "src/register.h"
#include "struct_info/register.h"

NR_PLUGIN("ir") {
  noderef::ir::register_nodes();
  noderef::ir::register_struct_info();
  noderef::ir::register_attrs();
}

nr_error* nr_ir_load() { return nr_plugin_activate(nr_plugin_entry()); }
