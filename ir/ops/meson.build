ir_sources += files(
  'attribute_values.cc',
  'builder.cc',
  'builder_queries.cc',
  'builtin.cc',
  'definition.cc',
  'draft.cc',
  'functions.cc',
  'nodes.cc',
  'print.cc',
  'program.cc',
)
