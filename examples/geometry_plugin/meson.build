project('geometry', 'c', default_options: ['c_std=c99'])

shared_module('geometry', 'geometry.c', dependencies: dependency('noderef'))
