executable('scale', 'scale.cc', dependencies: [noderef_ir_dep, fmt_dep, threads_dep])
