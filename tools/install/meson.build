fs = import('fs')
pkgconfig = import('pkgconfig')

foreach part : ['runtime', 'ir']
  install_subdir(
    meson.project_source_root() / part / 'include/noderef',
    install_dir: get_option('includedir'),
    install_tag: 'devel',
  )
endforeach

pkgconfig.generate(
  libnoderef,
  name: 'noderef',
  description: 'An object runtime for compiler IRs',
)
pkgconfig.generate(
  libnoderef_ir,
  name: 'noderef-ir',
  description: 'IR types for noderef',
  requires: libnoderef,
)

# Written here and not by CMake, which building noderef does not need.
cmake_settings = {
  'VERSION': meson.project_version(),
  'LIBRARY': fs.name(libnoderef.full_path()),
  'IR_LIBRARY': fs.name(libnoderef_ir.full_path()),
  'LIBDIR_TO_INCLUDEDIR': fs.relative_to(
    get_option('prefix') / get_option('includedir'),
    get_option('prefix') / get_option('libdir'),
  ),
}
foreach name : ['noderefConfig.cmake', 'noderefConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: cmake_settings,
    format: 'cmake@',
    install_dir: get_option('libdir') / 'cmake/noderef',
    install_tag: 'devel',
  )
endforeach
