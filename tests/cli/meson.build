# The script `check` runs the tests, which look for this plugin here.
shared_module('cli_plugin', 'plugin.cc', dependencies: noderef_ir_dep, override_options: test_options)
