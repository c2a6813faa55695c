conformance = executable(
  'conformance',
  'runner.c',
  dependencies: noderef_dep,
  override_options: test_options,
)
foreach name : ['construction', 'golden', 'numbers', 'structure', 'text']
  test(
    'conformance ' + name,
    conformance,
    args: 'cases' / name + '.txt',
    workdir: meson.current_source_dir(),
  )
endforeach
