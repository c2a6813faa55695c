# The build directory holds the package too, so PYTHONPATH=build/ffi/python imports it.
package_files = files(
  '__init__.py',
  '__main__.py',
  '_annotations.py',
  '_builtins.py',
  '_classes.py',
  '_core.pyi',
  '_declare.py',
  '_files.py',
  '_functions.py',
  '_graphs.py',
  '_members.py',
  '_parameters.py',
  '_pickling.py',
  '_scalars.py',
  'errors.py',
  'generated.py',
  'ops.py',
  'py.typed',
  'types.py',
)
python.install_sources(package_files, subdir: 'noderef')
python_package = []
foreach file : package_files
  python_package += import('fs').copyfile(file)
endforeach

python_package += python.extension_module(
  '_core',
  extension_sources,
  cpp_args: ['-fno-plt', '-fno-strict-aliasing'],
  dependencies: noderef_ir_dep,
  override_options: ['cpp_eh=none'],
  subdir: 'noderef',
  install: true,
)

package_dir = python.get_install_dir() / 'noderef'

# Generated with each build, so it cannot go stale.
python_package += custom_target(
  output: 'ir.py',
  command: [noderef_cli, 'generate', 'python', '-o', '@OUTPUT@'],
  install: true,
  install_dir: package_dir,
  install_tag: 'python-runtime',
)

# The `noderef` command, linked again so that it finds the libraries from inside the package.
python_package += executable(
  '_command',
  objects: noderef_cli.extract_all_objects(recursive: true),
  link_with: cli_arguments,
  dependencies: [noderef_ir_dep, fmt_dep, dependency('dl')],
  install: true,
  install_dir: package_dir,
  install_tag: 'python-runtime',
)

foreach part : ['runtime', 'ir']
  install_subdir(
    meson.project_source_root() / part / 'include',
    install_dir: package_dir,
    install_tag: 'python-runtime',
  )
endforeach
