tvm_ffi_config = find_program('tvm-ffi-config')
tvm_ffi = {}
foreach part : ['includedir', 'dlpack-includedir', 'libdir']
  tvm_ffi += {part: run_command(tvm_ffi_config, '--' + part, check: true).stdout().strip()}
endforeach

executable(
  'cpp_rows',
  files('main.cc', 'ours.cc', 'peer.cc'),
  cpp_args: ['-isystem', tvm_ffi['includedir'], '-isystem', tvm_ffi['dlpack-includedir']],
  dependencies: [
    noderef_dep,
    fmt_dep,
    threads_dep,
    meson.get_compiler('cpp').find_library('tvm_ffi', dirs: tvm_ffi['libdir']),
  ],
  override_options: ['optimization=3'],
)
