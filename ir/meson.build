ir_include = include_directories('include')
ir_deps = [noderef_dep, fmt_dep, json_dep, simdjson_dep]
ir_sources = files(
  'plugin.cc',
  'src/attrs.cc',
  'src/forms/forms.cc',
  'src/forms/relax.cc',
  'src/forms/relay.cc',
  'src/forms/scalar.cc',
  'src/forms/tir.cc',
  'src/nodes.cc',
)

# Each part adds to ir_sources.
subdir('struct_info')
subdir('formats/tvm')
subdir('ops')
subdir('shape')
subdir('formats/paddle')
subdir('formats/tvm_ffi')

libnoderef_ir = shared_library(
  'noderef_ir',
  ir_sources,
  cpp_args: ['-fno-strict-aliasing', '-fno-plt'],
  include_directories: ir_include,
  dependencies: ir_deps,
  gnu_symbol_visibility: 'inlineshidden',
  # nr_ir_load must reach this library's nr_plugin_entry, and not another plugin's.
  link_args: ['-Wl,-Bsymbolic-functions', '-Wl,-z,nodelete'],
  install_rpath: '$ORIGIN',
  soversion: '1',
  install: true,
)
noderef_ir_dep = declare_dependency(
  link_with: libnoderef_ir,
  include_directories: ir_include,
  dependencies: noderef_dep,
)
meson.override_dependency('noderef-ir', noderef_ir_dep)
