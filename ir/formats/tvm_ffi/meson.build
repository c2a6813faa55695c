ir_sources += files('document.cc', 'format.cc', 'read.cc', 'tensor.cc', 'write.cc')
