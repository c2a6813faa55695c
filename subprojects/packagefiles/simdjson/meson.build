project('simdjson', 'cpp', version: '3.0.1')

simdjson_dep = declare_dependency(
  link_with: static_library('simdjson', 'singleheader/simdjson.cpp', include_directories: 'singleheader', gnu_symbol_visibility: 'hidden'),
  include_directories: 'singleheader',
)
