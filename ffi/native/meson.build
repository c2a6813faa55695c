native_sources = []
native_deps = []
