// The part of the plugin that registers affine types, struct info and its analyses.
#pragma once

namespace noderef::ir {

void register_struct_info();
void register_struct_info_analyses();

}  // namespace noderef::ir
