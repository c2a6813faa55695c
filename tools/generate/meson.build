# The command line tool compiles these, with fmt, and includes generate.h.
generate_include = include_directories('.')
generate_sources = files(
  'comments.cc',
  # Go.
  'go.cc',
  'go_package.cc',
  'go_text.cc',

  'languages.cc',
  'markdown.cc',
  'names.cc',
  # Python.
  'python.cc',
  'python_names.cc',

  # Rust.
  'rust.cc',
  'rust_names.cc',

  'reference.cc',
  'types.cc',
)
