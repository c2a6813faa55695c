ir_sources += files(
  'analyses.cc',
  'arithmetic.cc',
  'base_check.cc',
  'common_ancestor.cc',
  'constructors.cc',
  'erase.cc',
)
