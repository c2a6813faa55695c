package noderef

// #include "bridge.h"
import "C"

import (
	"math"
	"runtime"
)

// A Value is an immutable scalar, string, container, tensor, function or node. The zero Value is
// none. Compare values with [Equal], or by identity with [Value.ID].
type Value struct {
	_ [0]func() // With ==, one node that was reached in two ways would differ from itself.
	cell
	hold *hold
}

// None is the value that a nullable field holds when it is empty.
var None Value

// A Valuer is a [Value] or a typed view of one.
type Valuer interface {
	// Untyped returns the value for access by name.
	Untyped() Value
}

// Untyped returns v.
func (v Value) Untyped() Value { return v }

func untyped(v Valuer) Value {
	if v == nil {
		return None
	}
	return v.Untyped()
}

// below wraps a cell that v keeps alive.
func (v Value) below(c cell) Value {
	runtime.KeepAlive(v.hold)
	return Value{cell: c, hold: v.hold}
}

// A Kind says what a [Value] holds.
type Kind string

// The kinds of value.
const (
	KindNone     Kind = "none"
	KindBool     Kind = "bool"
	KindInt      Kind = "int" // From -2^63 to 2^64 - 1.
	KindFloat    Kind = "float"
	KindDType    Kind = "dtype"
	KindDevice   Kind = "device"
	KindPointer  Kind = "pointer"
	KindString   Kind = "string"
	KindBytes    Kind = "bytes"
	KindTensor   Kind = "tensor"
	KindFunction Kind = "function"
	KindHandle   Kind = "handle"
	KindArray    Kind = "array"
	KindMap      Kind = "map"
	KindNode     Kind = "node"
)

var cellKinds = [...]Kind{
	C.NR_NONE: KindNone, C.NR_BOOL: KindBool, C.NR_INT: KindInt, C.NR_UINT: KindInt,
	C.NR_FLOAT: KindFloat, C.NR_DTYPE: KindDType, C.NR_DEVICE: KindDevice,
	C.NR_POINTER: KindPointer, C.NR_ABSENT: KindNone, C.NR_STRING: KindString,
}

var objectKinds = [...]Kind{
	C.NR_INDEX_BYTES: KindBytes, C.NR_INDEX_TENSOR: KindTensor, C.NR_INDEX_FUNCTION: KindFunction,
	C.NR_INDEX_HANDLE: KindHandle, C.NR_INDEX_ARRAY: KindArray, C.NR_INDEX_MAP: KindMap,
}

// index returns the index of an object's type, and for other values zero, which no object has.
func (v Value) index() uint32 {
	if v.kind != C.NR_OBJECT {
		return 0
	}
	index := typeIndex(v.bits)
	runtime.KeepAlive(v.hold)
	return index
}

// Kind says what v holds.
func (v Value) Kind() Kind {
	switch index := v.index(); {
	case index == 0:
		return cellKinds[v.kind]
	case index < C.NR_INDEX_NODE:
		return objectKinds[index]
	default:
		return KindNode
	}
}

// IsNone tells whether v is none.
func (v Value) IsNone() bool { return v.kind == C.NR_NONE }

// An ID is a comparable identity, for use as a map key. An object's ID may be given to another
// once the object is no longer reachable, so keep the value too.
type ID struct{ kind, bits uint64 }

// ID returns v's identity: the same for one object, however it was reached.
func (v Value) ID() ID { return ID(v.cell) }

// Bool returns a bool, and whether v is one.
func (v Value) Bool() (value, ok bool) { return v.cell == cell{C.NR_BOOL, 1}, v.kind == C.NR_BOOL }

// Int returns an integer, and whether v is one that fits.
func (v Value) Int() (int64, bool) {
	if v.kind != C.NR_INT {
		return 0, false
	}
	return int64(v.bits), true
}

// Uint returns an integer, and whether v is one that is not negative.
func (v Value) Uint() (uint64, bool) {
	if v.kind == C.NR_UINT || v.kind == C.NR_INT && int64(v.bits) >= 0 {
		return v.bits, true
	}
	return 0, false
}

// Float returns a float, and whether v is one.
func (v Value) Float() (float64, bool) {
	if v.kind != C.NR_FLOAT {
		return 0, false
	}
	return math.Float64frombits(v.bits), true
}

// Text returns a copy of a string, and whether v is one.
func (v Value) Text() (string, bool) {
	if v.kind != C.NR_STRING {
		return "", false
	}
	text := textOf(v.bits)
	runtime.KeepAlive(v.hold)
	return text, true
}

// Bytes returns a copy of a Bytes value, and whether v is one.
func (v Value) Bytes() ([]byte, bool) {
	if v.index() != C.NR_INDEX_BYTES {
		return nil, false
	}
	data := append([]byte{}, contents(v.bits)...)
	runtime.KeepAlive(v.hold)
	return data, true
}

// mismatch is the error for a value of the wrong kind.
func (v Value) mismatch(wanted any) error {
	if v.Kind() == KindNode {
		return newError(ErrType, "expected %v, got %s", wanted, v.Type().Key())
	}
	return newError(ErrType, "expected %v, got %s", wanted, v.Kind())
}
