ir_sources += files(
  'document.cc',
  'fields.cc',
  'import.cc',
  'layout.cc',
  'scalars.cc',
  'table.cc',
  'wire.cc',
)
ir_sources += configure_file(
  input: 'table_text.h.in',
  output: 'table_text.h',
  configuration: {'TEXT': import('fs').read('types.txt')},
)
