fold_scales_example = executable('fold_scales', 'fold_scales.cc', dependencies: noderef_ir_dep)
quant_plugin_example = shared_module(
  'quant_plugin',
  'quant_plugin.cc',
  dependencies: noderef_ir_dep,
  gnu_symbol_visibility: 'inlineshidden',
)
