module bench

go 1.18

require noderef v0.0.0

replace noderef => ../../../ffi/go
