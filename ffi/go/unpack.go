package noderef

// #include "bridge.h"
import "C"

import (
	"runtime"
	"unsafe"
)

// This file is what generated getters are made of. The Unsafe functions trust their offset, which
// the layout check has confirmed. The Unpack functions are safe with any value, but give nonsense
// for one of the wrong kind.

// A Scalar is a Go type with the layout of a field that holds no reference.
type Scalar interface {
	Element | ~bool | DType | Device | Pointer
}

// object returns the address of a view's object.
func (v Value) object() address {
	if v.bits == 0 {
		panic("noderef: use of a zero view, which is none")
	}
	return v.bits
}

// UnsafeScalar is for generated code. It reads a scalar field.
func UnsafeScalar[T Scalar](node Value, offset uintptr) T {
	place := node.object() + address(offset)
	value := **(**T)(unsafe.Pointer(&place))
	runtime.KeepAlive(node.hold)
	return value
}

// UnsafeObject is for generated code. It reads a field that holds an object or none.
func UnsafeObject(node Value, offset uintptr) Value {
	place := node.object() + address(offset)
	child := Value{cell: cell{bits: **(**uint64)(unsafe.Pointer(&place))}, hold: node.hold}
	if child.bits != 0 {
		child.kind = C.NR_OBJECT
	}
	runtime.KeepAlive(node.hold)
	return child
}

// UnsafeField is for generated code. It reads a field of any kind, by its index.
func UnsafeField(node Value, index int) Value {
	return typeAt(typeIndex(node.object())).fields[index].read(node)
}

// Unpack is for generated code. It converts a scalar other than a float32.
func Unpack[T Scalar](v Value) T { return *(*T)(unsafe.Pointer(&v.bits)) }

// UnpackFloat32 is for generated code.
func UnpackFloat32(v Value) float32 { return float32(Unpack[float64](v)) }

// UnpackText is for generated code. It converts a string or an enum's member.
func UnpackText[T ~string](v Value) T {
	text, _ := v.Text()
	return T(text)
}

// UnpackBytes is for generated code.
func UnpackBytes(v Value) []byte {
	data, _ := v.Bytes()
	return data
}

// UnpackTensor is for generated code.
func UnpackTensor(v Value) Tensor {
	if v.index() != C.NR_INDEX_TENSOR {
		return Tensor{}
	}
	return Tensor{v}
}

// UnpackFunction is for generated code.
func UnpackFunction(v Value) Function {
	if v.index() != C.NR_INDEX_FUNCTION {
		return Function{}
	}
	return Function{v}
}

// UnpackOptional is for generated code.
func UnpackOptional[T any](v Value, unpack func(Value) T) Optional[T] {
	if v.IsNone() {
		return Optional[T]{}
	}
	return Some(unpack(v))
}

// UnpackList is for generated code.
func UnpackList[T any](v Value, item func(Value) T) List[T] { return List[T]{v, item} }

// UnpackMap is for generated code.
func UnpackMap[K, V any](v Value, key func(Value) K, value func(Value) V) Map[K, V] {
	return Map[K, V]{v, key, value}
}
