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
test('depth', runtime_test, args: ['[depth]'], suite: 'large', timeout: 900, priority: 1)

test(
  'entry points',
  executable(
    'entry_point_test',
    'entry_point_test.cc',
    cpp_args: '-DC_HEADERS="@0@"'.format(meson.project_source_root() / 'runtime/include/noderef/c'),
    dependencies: test_deps,
    override_options: test_options,
  ),
)

# For ThreadSanitizer, which must compile the tests too. `../sanitizers/check` builds it.
executable('thread_test', 'thread_test.cc', dependencies: test_deps, build_by_default: false)
