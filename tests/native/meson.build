# Each is plugins/probe.c under the name of its key, unless its macros say otherwise.
probes = {
  'first': [],
  'rival': ['-DFUNCTION="first.runs"'],
  'namesake': ['-UNAME', '-DNAME="first"'],
  'base': [],
  'by_path': ['-DNEEDS="./libbase.so"'],
  'by_name': ['-DNEEDS="base"'],
  'cycle_a': ['-DNEEDS="./libcycle_b.so"'],
  'cycle_b': ['-DNEEDS="./libcycle_a.so"'],
  'future': ['-DFROM_THE_FUTURE'],
}
native_libraries = [shared_module('kernels', 'kernels.c', dependencies: threads_dep), geometry_plugin]
foreach name, macros : probes
  native_libraries += shared_module(
    name,
    'plugins/probe.c',
    c_args: ['-DNAME="@0@"'.format(name), macros],
    dependencies: noderef_dep,
  )
endforeach

linked_probe = shared_library(
  'linked',
  'plugins/probe.c',
  'plugins/linked.c',
  c_args: '-DNAME="linked"',
  dependencies: noderef_dep,
)
native_libraries += shared_module(
  'by_link',
  'plugins/uses_linked.c',
  'plugins/probe.c',
  c_args: ['-DNAME="by_link"', '-DNEEDS="linked"'],
  link_with: linked_probe,
  dependencies: noderef_dep,
)
native_libraries += shared_module(
  'not_a_plugin',
  'plugins/uses_linked.c',
  link_with: linked_probe,
  dependencies: noderef_dep,
)
foreach name : ['left', 'right']
  native_libraries += shared_module(
    name,
    'plugins/twin.cc',
    cpp_args: '-DNAME="@0@"'.format(name),
    dependencies: noderef_dep,
    override_options: test_options,
  )
endforeach

native_paths = [
  '-DBUILD_DIR="@0@"'.format(meson.current_build_dir()),
  '-DGEOMETRY_PLUGIN="@0@"'.format(geometry_plugin.full_path()),
]
test(
  'native',
  executable(
    'test_native',
    files('callback_test.cc', 'function_test.cc', 'plugin_test.cc'),
    doc_examples.process(
      meson.project_source_root() / 'docs/native.md',
      meson.project_source_root() / 'docs/plugins.md',
    ),
    cpp_args: native_paths,
    dependencies: test_deps,
    override_options: test_options,
  ),
  depends: native_libraries,
)
test(
  'start and exit',
  executable(
    'start_and_exit',
    'start_and_exit.cc',
    cpp_args: native_paths,
    dependencies: [noderef_dep, threads_dep],
    override_options: test_options,
  ),
  depends: native_libraries,
)
