project('catch2', version: '2.13.10')

catch2_dep = declare_dependency(include_directories: 'single_include')
