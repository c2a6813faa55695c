test(
  'passes',
  executable(
    'test_passes',
    files(
      'analyses_test.cc',
      'dispatch_test.cc',
      'examples_test.cc',
      'struct_info_test.cc',
      'tvm_answers_test.cc',
    ),
    doc_examples.process(meson.project_source_root() / 'docs/passes.md'),
    cpp_args: [
      '-DFOLD_CONSTANTS="@0@"'.format(fold_constants.full_path()),
      '-DREMOVE_DROPOUT="@0@"'.format(remove_dropout.full_path()),
    ],
    dependencies: [test_deps, noderef_ir_dep, json_dep],
    override_options: test_options,
  ),
  depends: [fold_constants, remove_dropout],
  timeout: 180,
)
