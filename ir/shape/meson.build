ir_sources += files('equalities.cc', 'functions.cc', 'manager.cc', 'symbolic_dim.cc', 'term.cc')
