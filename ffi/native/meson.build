# Part of libnoderef, but written against its public headers only.
native_sources = files('plugin.cc')
native_deps = [dependency('libffi', include_type: 'system'), dependency('dl')]
