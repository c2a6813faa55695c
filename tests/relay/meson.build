# The script `check` runs it, since the other steps need toolchains that Meson does not drive.
executable('c-step', 'step.c', dependencies: noderef_ir_dep)
