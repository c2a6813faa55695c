ir_sources += files('names.cc', 'read_attributes.cc', 'read_program.cc', 'write_attributes.cc', 'write_program.cc')
