python = import('python').find_installation(pure: false, required: get_option('python'))
if not python.found()
  subdir_done()
endif

extension_sources = files(
  'src/array.cc',
  'src/callback.cc',
  'src/classes.cc',
  'src/dlpack.cc',
  'src/errors.cc',
  'src/fields.cc',
  'src/files.cc',
  'src/from_python.cc',
  'src/function.cc',
  'src/graph.cc',
  'src/handle.cc',
  'src/interpreter.cc',
  'src/map.cc',
  'src/module.cc',
  'src/native.cc',
  'src/node.cc',
  'src/print.cc',
  'src/registry.cc',
  'src/tensor.cc',
  'src/to_python.cc',
  'src/wrapper.cc',
)
subdir('noderef')
if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests')
  python_package += python_test_plugin
endif
alias_target('python', python_package)
