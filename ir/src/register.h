// The parts of the plugin that register the core nodes.
#pragma once

namespace noderef::ir {

void register_nodes();
void register_attrs();

}  // namespace noderef::ir
