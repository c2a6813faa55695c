package noderef

// #include "bridge.h"
import "C"

import (
	"runtime"
	"sync/atomic"
)

// A hold owns one reference, which only its finalizer drops. Every value that is read out of an
// object shares that object's hold: objects never change, so the one reference keeps all below it.
// Reading therefore counts nothing, and memory that Go code can still reach is never freed.
type hold struct {
	object address
	_      *byte // The runtime packs small objects without pointers, and finalizes them together.
}

func (h *hold) release() { C.nr_release(at[C.nr_object](h.object)) }

func countOf(object address) *uint32 { return at[uint32](object) }

func (c cell) mortal() bool {
	return c.counted() && atomic.LoadUint32(countOf(c.bits)) < C.NR_IMMORTAL
}

// adopt takes over an owned cell.
func adopt(c cell) Value {
	if !c.mortal() {
		return Value{cell: c}
	}
	h := &hold{object: c.bits}
	runtime.SetFinalizer(h, (*hold).release)
	return Value{cell: c, hold: h}
}

// share takes a new reference to a borrowed cell.
func share(c cell) Value {
	if c.mortal() {
		atomic.AddUint32(countOf(c.bits), 1)
	}
	return adopt(c)
}

// Detach returns the same value with a lifetime of its own. A value that was read out of a graph
// otherwise keeps that whole graph in memory.
func (v Value) Detach() Value {
	detached := share(v.cell)
	runtime.KeepAlive(v.hold)
	return detached
}
