# The command line tool compiles these, with fmt, and includes generate.h.
generate_include = include_directories('.')
generate_sources = files(
  'comments.cc',
  # Go.

  'languages.cc',
  'markdown.cc',
  'names.cc',
  # Python.

  # Rust.

  'reference.cc',
  'types.cc',
)
