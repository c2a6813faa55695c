resnet = executable('resnet', 'resnet.c', dependencies: noderef_ir_dep, c_args: '-pedantic')
test('resnet', resnet, args: meson.current_build_dir() / 'resnet18.json', suite: 'examples')
subdir('ops')
