project('calc', 'cpp', default_options: ['cpp_std=c++20'])

shared_module('calc', 'calc.cc', dependencies: dependency('noderef'), gnu_symbol_visibility: 'hidden')
