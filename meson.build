project(
  'noderef',
  'c',
  'cpp',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.3',
  default_options: [
    'buildtype=release',
    'optimization=2',
    'c_std=c99',
    'cpp_std=c++20',
    'warning_level=2',
    'b_ndebug=if-release',
    'pkgconfig.relocatable=true',
  ],
)

# GCC 12 reports overlaps in its own std::string that cannot happen.
add_project_arguments(meson.get_compiler('cpp').get_supported_arguments('-Wno-restrict'), language: 'cpp')

private_library = ['default_library=static', 'warning_level=0']
fmt_dep = dependency('fmt', include_type: 'system', default_options: private_library)
json_dep = dependency('nlohmann_json', include_type: 'system')
simdjson_dep = dependency('simdjson', version: '>=3.0', include_type: 'system', default_options: private_library)
xxhash_dep = dependency('libxxhash', version: '>=0.8', include_type: 'system', default_options: private_library)
threads_dep = dependency('threads')

subdir('runtime')
subdir('ffi/native')

libnoderef = shared_library(
  'noderef',
  runtime_sources,
  native_sources,
  cpp_args: runtime_args,
  include_directories: [runtime_include, runtime_private_include],
  dependencies: [runtime_deps, native_deps],
  gnu_symbol_visibility: 'inlineshidden',
  link_args: runtime_link_args,
  link_depends: runtime_exports,
  # With no `version`, the file has the name that the loader asks for. A wheel cannot hold links.
  soversion: '1',
  install: true,
)
noderef_dep = declare_dependency(link_with: libnoderef, include_directories: runtime_include)
meson.override_dependency('noderef', noderef_dep)

subdir('ir')
subdir('tools/generate')
subdir('tools/cli')
if get_option('python').allowed()
  subdir('ffi/python')
endif
subdir('tools/install')
if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('examples')
  subdir('tests')
endif
if get_option('bench')
  subdir('tools/bench')
endif
