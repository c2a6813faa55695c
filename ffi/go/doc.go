// Package noderef makes, reads, compares, rewrites and saves the immutable graphs of libnoderef.
//
// A [Value] is anything that the library holds. Its fields and items are read straight from the
// library's memory, with no cgo call. Values are freed by the garbage collector, stay valid for as
// long as they are reachable, and may be shared between goroutines.
//
// A parameter of type any takes a Value, a typed view, a [*Graph] or plain Go data: see [ValueOf].
// Typed views come from "noderef generate go"; package noderef/ir has those of the bundled IR.
package noderef

// #cgo pkg-config: noderef
// #include "bridge.h"
import "C"

func init() {
	if err := takeError(C.nr_abi_check(C.NR_ABI_VERSION)); err != nil {
		panic(err)
	}
}

// Version returns the release of the loaded library, such as "0.1.0".
func Version() string { return C.GoString(C.nr_version()) }
