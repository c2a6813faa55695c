package noderef

// #include "bridge.h"
import "C"

import (
	"runtime/cgo"
	"runtime/debug"
	"unsafe"
)

// guard runs a callback, and keeps its panic from unwinding through the library's frames.
func guard(body func() error) (failure *C.nr_error) {
	returned := false // Before Go 1.21, recover cannot tell panic(nil) from no panic.
	defer func() {
		if !returned {
			failure = giveError(&PanicError{recover(), debug.Stack()})
		}
	}()
	if err := body(); err != nil {
		failure = giveError(err)
	}
	returned = true
	return failure
}

// giveResult converts Go data to a value that the library then owns.
func giveResult(data any, out *C.nr_any) error {
	t := newTape()
	t.push(data, 0)
	result, err := t.run()
	if err == nil {
		*out = result.c()
	}
	return err
}

//export nrgoCall
func nrgoCall(handle, args C.uintptr_t, count C.size_t, out *C.nr_any) *C.nr_error {
	return guard(func() error {
		var cells []cell
		if count != 0 {
			cells = unsafe.Slice(at[cell](address(args)), count)
		}
		result, err := cgo.Handle(handle).Value().(*closure).call(cells)
		if err != nil {
			return err
		}
		return giveResult(result, out)
	})
}

//export nrgoRewrite
func nrgoRewrite(handle, object C.uintptr_t, rebuilt C.bool, out *C.nr_any) *C.nr_error {
	return guard(func() error {
		r := cgo.Handle(handle).Value().(*rewriter)
		node := r.root.below(cell{C.NR_OBJECT, uint64(object)})
		if rebuilt {
			node = share(node.cell)
		}
		result, err := r.rewrite(node)
		if err != nil || result == nil {
			return err
		}
		return giveResult(result, out)
	})
}

//export nrgoRelease
func nrgoRelease(handle C.uintptr_t) { cgo.Handle(handle).Delete() }
