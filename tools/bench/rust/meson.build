shared_module('rust_peer', 'peer.cc', dependencies: noderef_ir_dep, gnu_symbol_visibility: 'hidden')
