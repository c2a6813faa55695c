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
  'src/functions/function.cc',
  'src/functions/registry.cc',
  'src/json/document.cc',
  'src/json/evolution.cc',
  'src/json/files.cc',
  'src/json/formats.cc',
  'src/json/graph_reader.cc',
  'src/json/graph_writer.cc',
  'src/json/schema.cc',
  'src/json/schema_diff.cc',
  'src/json/schema_entry.cc',
  'src/json/syntax.cc',
  'src/json/tree_plan.cc',
  'src/json/tree_reader.cc',
  'src/json/tree_writer.cc',
  'src/json/type_table.cc',
  'src/json/upgrade.cc',
  'src/print/form.cc',
  'src/print/literal.cc',
  'src/print/names.cc',
  'src/print/printer.cc',
  'src/structure/diff.cc',
  'src/structure/equal.cc',
  'src/structure/hash.cc',
  'src/structure/map_order.cc',
  'src/structure/merge.cc',
  'src/structure/path.cc',
  'src/structure/rewrite.cc',
  'src/structure/scope.cc',
  'src/structure/substitute.cc',
  'src/structure/walk.cc',
  'src/types/attribute.cc',
  'src/types/convert.cc',
  'src/types/field.cc',
  'src/types/name_table.cc',
  'src/types/node.cc',
  'src/types/registry.cc',
  'src/types/spec.cc',
  'src/types/type.cc',
  'src/types/unique.cc',
  'src/values/array.cc',
  'src/values/base64.cc',
  'src/values/dtype.cc',
  'src/values/errors.cc',
  'src/values/map.cc',
  'src/values/object.cc',
  'src/values/pool.cc',
  'src/values/tensor.cc',
  'src/values/text.cc',
  'src/values/text_buffer.cc',
  'src/version.cc',
)
