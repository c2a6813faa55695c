fs = import('fs')
cli11_dep = dependency('CLI11', include_type: 'system')

bindir = get_option('prefix') / get_option('bindir')
libdir = get_option('prefix') / get_option('libdir')
includedir = get_option('prefix') / get_option('includedir')

# CLI11 is slow to optimize, and parses a few words once.
cli_arguments = static_library(
  'arguments',
  'arguments.cc',
  dependencies: [noderef_dep.partial_dependency(includes: true), cli11_dep, fmt_dep],
  override_options: ['optimization=0'],
)

noderef_cli = executable(
  'noderef',
  'command.cc',
  'commands/call.cc',
  'commands/check.cc',
  'commands/completion.cc',
  'commands/config.cc',
  'commands/convert.cc',
  'commands/describe.cc',
  'commands/diff.cc',
  'commands/dot.cc',
  'commands/find.cc',
  'commands/functions.cc',
  'commands/generate.cc',
  'commands/get.cc',
  'commands/hash.cc',
  'commands/help.cc',
  'commands/new.cc',
  'commands/ops.cc',
  'commands/plugins.cc',
  'commands/schema.cc',
  'commands/schema_diff.cc',
  'commands/show.cc',
  'commands/stats.cc',
  'commands/types.cc',
  'diagram.cc',
  'fields.cc',
  'files.cc',
  'json.cc',
  'main.cc',
  'query.cc',
  'registry.cc',
  'terminal.cc',
  'values.cc',
  generate_sources,
  cpp_args: '-DNR_LIBDIR_TO_INCLUDEDIR="@0@"'.format(fs.relative_to(includedir, libdir)),
  include_directories: generate_include,
  link_with: cli_arguments,
  dependencies: [noderef_ir_dep, fmt_dep, json_dep, dependency('dl')],
  # The runtime does the heavy work.
  override_options: ['optimization=1'],
  install_rpath: '$ORIGIN' / fs.relative_to(libdir, bindir),
  install: true,
)
meson.override_find_program('noderef', noderef_cli)

# For `noderef config` in the build tree.
configure_file(
  input: 'include-dirs.txt.in',
  output: 'include-dirs.txt',
  configuration: {'root': meson.project_source_root()},
)
