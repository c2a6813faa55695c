python_test_plugin = shared_module(
  'python_test_plugin',
  'plugin.cc',
  dependencies: [noderef_dep, threads_dep],
  override_options: ['optimization=0'],
)
