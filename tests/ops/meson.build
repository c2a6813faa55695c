ops_tests = executable(
  'ops_tests',
  'attributes_test.cc',
  'builder_test.cc',
  'definition_test.cc',
  'paddle_test.cc',
  'shape_test.cc',
  dependencies: [test_deps, noderef_ir_dep],
  override_options: test_options,
)
test(
  'ops',
  ops_tests,
  env: {
    'OPS_DATA': meson.current_source_dir() / 'data',
    'OPS_FOLD_EXAMPLE': fold_scales_example.full_path(),
    'OPS_QUANT_PLUGIN': quant_plugin_example.full_path(),
  },
  depends: [fold_scales_example, quant_plugin_example],
  timeout: 120,
)
