// Package ir has typed views of the bundled IR: Relay's expressions and types, and the settings of
// the common operators. Importing it registers all the IR's types, functions and file formats.
// "noderef generate go" makes views of the others.
package ir

// #cgo pkg-config: noderef-ir
// #include "noderef/ir/load.h"
import "C"

func init() {
	if err := C.nr_ir_load(); err != nil {
		panic("noderef/ir: " + C.GoString(C.nr_error_message(err)))
	}
}
