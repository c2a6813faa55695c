// The parts of the plugin that register operations, shapes and Paddle's format.
#pragma once

namespace noderef::ops {

// All that this file declares.
void register_operations();

void register_nodes();
void register_print_forms();
void register_builtin_ops();
void register_functions();

}  // namespace noderef::ops

namespace noderef::shape {

void register_shapes();

}  // namespace noderef::shape

namespace noderef::paddle {

void register_format();

}  // namespace noderef::paddle
