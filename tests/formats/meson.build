formats_test = executable(
  'formats_test',
  files('evolution_test.cc', 'save_test.cc', 'schema_test.cc', 'tree_test.cc'),
  dependencies: [test_deps, json_dep],
  override_options: test_options,
)
test('formats', formats_test, timeout: 300)
