limits_test = executable(
  'limits_test',
  'limits_test.cc',
  dependencies: [test_deps, noderef_ir_dep],
  override_options: test_options,
)
test('limits', limits_test, timeout: 300)
test('type count', limits_test, args: ['[large]'], suite: 'large', timeout: 300)

test(
  'out of memory',
  executable(
    'out_of_memory',
    files('failing_allocator.cc', 'out_of_memory.cc'),
    cpp_args: '-DPADDLE_PROGRAM="@0@"'.format(meson.project_source_root() / 'tests/ops/data/sharded.json'),
    include_directories: include_directories('..'),
    dependencies: noderef_ir_dep,
    export_dynamic: true,
    override_options: test_options,
  ),
  timeout: 300,
)
