runtime_test = executable(
  'runtime_test',
  files(
    'c_abi_test.cc',
    'compare_test.cc',
    'depth_test.cc',
    'file_test.cc',
    'function_test.cc',
    'node_test.cc',
    'oracle_test.cc',
    'pass_test.cc',
    'print_test.cc',
    'registry_test.cc',
    'thread_test.cc',
    'value_test.cc',
  ),
  dependencies: test_deps,
  override_options: test_options,
)
test('runtime', runtime_test, args: ['~[depth]'], timeout: 300)
test('depth', runtime_test, args: ['[depth]'], timeout: 900, priority: 1)
