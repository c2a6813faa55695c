# Links only with clang. `../sanitizers/check` builds and runs it.
executable(
  'fuzz',
  files('invariants.cc', 'mutator.cc', 'targets.cc'),
  cpp_args: '-DGOLDEN_DIR="@0@"'.format(meson.project_source_root() / 'tests/formats/golden'),
  link_args: '-fsanitize=fuzzer',
  dependencies: noderef_ir_dep,
  build_by_default: false,
)
