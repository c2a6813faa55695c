project('fmt', 'cpp', version: '9.1.0')

fmt_dep = declare_dependency(
  link_with: static_library('fmt', 'src/format.cc', include_directories: 'include', gnu_symbol_visibility: 'hidden'),
  include_directories: 'include',
)
