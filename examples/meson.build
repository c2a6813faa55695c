resnet = executable('resnet', 'resnet.c', dependencies: noderef_ir_dep, c_args: '-pedantic')
test('resnet', resnet, args: meson.current_build_dir() / 'resnet18.json', suite: 'examples')
subdir('ops')

# tests/passes runs these two.
fold_constants = executable('fold_constants', 'fold_constants.cc', dependencies: noderef_ir_dep)
remove_dropout = executable('remove_dropout', 'remove_dropout.cc', dependencies: noderef_ir_dep)

# These have build files of their own, which tools/install/check tries against an installed prefix.
calc_plugin = shared_module('calc', 'calc_plugin/calc.cc', dependencies: noderef_dep)
geometry_plugin = shared_module('geometry', 'geometry_plugin/geometry.c', dependencies: noderef_dep)
