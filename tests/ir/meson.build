test(
  'ir',
  executable(
    'test_ir',
    files('corpus.cc', 'forms.cc', 'nodes.cc', 'tvm.cc'),
    dependencies: [test_deps, noderef_ir_dep, json_dep],
    override_options: test_options,
  ),
  env: {'NODEREF_TVM_DOC': meson.project_source_root() / 'docs/tvm.md'},
  timeout: 180,
)
