executable('worker', 'worker.cc', dependencies: [noderef_ir_dep, fmt_dep])
