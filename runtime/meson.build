runtime_include = include_directories('include')
runtime_private_include = include_directories('src')

# xxHash is inlined, so only its header is needed.
runtime_deps = [
  fmt_dep,
  xxhash_dep.partial_dependency(compile_args: true, includes: true),
  json_dep,
  simdjson_dep,
  threads_dep,
]
runtime_args = [
  '-DNR_RELEASE="@0@"'.format(meson.project_version()),
  '-DXXH_INLINE_ALL',
  '-fno-strict-aliasing',
  '-fno-semantic-interposition',
  '-fno-plt',
]
if get_option('b_sanitize') not in ['none', '']
  runtime_args += '-DNR_PLAIN_MALLOC'
endif

runtime_exports = files('exports.map')
runtime_link_args = [
  '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  '-Wl,-Bsymbolic-functions',
  # Threads keep pointers into the library until they end.
  '-Wl,-z,nodelete',
]

runtime_sources = files(
  'src/version.cc',
)
