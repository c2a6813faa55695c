# The command line tool compiles these, with fmt, and includes generate.h.
generate_include = include_directories('.')
generate_sources = files(
  'comments.cc',
  'go.cc',
  'go_package.cc',
  'go_text.cc',
  'languages.cc',
  'markdown.cc',
  'names.cc',
  'python.cc',
  'python_names.cc',
  'reference.cc',
  'rust.cc',
  'rust_names.cc',
  'types.cc',
)
