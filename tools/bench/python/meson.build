if not is_variable('python_package')
  subdir_done()
endif

tvm_ffi_dir = run_command(python, '-m', 'tvm_ffi.config', '--libdir', check: true).stdout().strip()
nanobind_dir = run_command(python, '-m', 'nanobind', '--include_dir', check: true).stdout().strip()

nanobind_args = [
  ['-isystem', nanobind_dir, '-isystem', nanobind_dir / '../ext/robin_map/include'],
  ['-DNB_COMPACT_ASSERTIONS', '-fno-strict-aliasing', '-fno-stack-protector'],
]
tvm_ffi_args = [
  ['-isystem', tvm_ffi_dir / '../include'],
  ['-isystem', tvm_ffi_dir / '../3rdparty/dlpack/include'],
]

alias_target(
  'python_rows',
  python_package,
  shared_module('ours', 'ours.cc', dependencies: noderef_dep, override_options: ['optimization=3']),
  shared_module(
    'tvm_ffi_peer',
    'tvm_ffi_peer.cc',
    cpp_args: tvm_ffi_args,
    dependencies: meson.get_compiler('cpp').find_library('tvm_ffi', dirs: tvm_ffi_dir),
    override_options: ['optimization=3'],
  ),
  python.extension_module(
    'nanobind_peer',
    'nanobind_peer.cc',
    nanobind_dir / '../src/nb_combined.cpp',
    cpp_args: nanobind_args,
    override_options: ['optimization=3', 'warning_level=0'],
  ),
)
