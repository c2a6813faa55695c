catch2_dep = dependency('catch2', include_type: 'system')
if catch2_dep.version().version_compare('>=3')
  catch2_main = dependency('catch2-with-main', include_type: 'system')
else
  catch2_main = declare_dependency(
    link_with: static_library(
      'catch2_main',
      'support/catch2_main.cc',
      dependencies: catch2_dep,
      override_options: ['optimization=0'],
    ),
    dependencies: catch2_dep,
  )
endif

# Tests are built without optimization, which would only slow the build.
test_options = ['optimization=0']
test_deps = [
  catch2_main,
  noderef_dep,
  threads_dep,
  declare_dependency(include_directories: include_directories('.')),
]

# Makes a test of the C++ examples in a page.
doc_examples = generator(
  find_program('support/doc_examples.py'),
  arguments: ['@INPUT@', '@OUTPUT@'],
  output: '@BASENAME@_examples.cc',
)

subdir('runtime')
subdir('formats')
subdir('native')
subdir('ir')
subdir('passes')
subdir('ops')
subdir('cli')
subdir('conformance')
subdir('relay')
subdir('fuzz')
subdir('limits')
