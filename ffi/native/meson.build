# Part of libnoderef, but written against its public headers only.
native_sources = files(
  'c_type.cc',
  'call.cc',
  'callback.cc',
  'function.cc',
  'plugin.cc',
  'signature.cc',
  'values.cc',
)
native_deps = [dependency('libffi', include_type: 'system'), dependency('dl')]
