package noderef

/*
#include "bridge.h"

// Go may not pass a descriptor that points to its own memory, so C fills it in.
static nr_error* nrgo_tensor_make(nr_dtype dtype, uint32_t rank, const int64_t* shape,
                                  const char* data, size_t size, nr_tensor** out) {
  const nr_tensor_desc desc = {sizeof(nr_tensor_desc), dtype, rank, shape, data, size};
  return nr_tensor_make(&desc, out);
}
*/
import "C"

import (
	"runtime"
	"unsafe"
)

// A Tensor is a view of a dense, row-major tensor. The zero Tensor is none.
type Tensor struct{ value Value }

// An Element is a Go type that can hold a tensor's data.
type Element interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// NewTensor copies the bytes of data into a tensor on the CPU.
func NewTensor[T Element](dtype DType, shape []int64, data []T) (Tensor, error) {
	if len(shape) > C.NR_MAX_TENSOR_RANK {
		return Tensor{}, newError(ErrValue, "a tensor has at most %d axes", C.NR_MAX_TENSOR_RANK)
	}
	var tensor *C.nr_tensor
	size := C.size_t(len(data)) * C.size_t(unsafe.Sizeof(data[0]))
	err := takeError(C.nrgo_tensor_make(dtype.c(), C.uint32_t(len(shape)),
		first[C.int64_t](shape), first[C.char](data), size, &tensor))
	if err != nil {
		return Tensor{}, err
	}
	paceBytes(int(size))
	return Tensor{adopt(objectCell(tensor))}, nil
}

// Untyped returns the tensor as a value.
func (t Tensor) Untyped() Value { return t.value }

func (t Tensor) String() string { return t.value.String() }

// DType returns the element type.
func (t Tensor) DType() DType {
	return UnsafeScalar[DType](t.value, unsafe.Offsetof(C.nr_tensor{}.dtype))
}

// Device returns where the data is.
func (t Tensor) Device() Device {
	return UnsafeScalar[Device](t.value, unsafe.Offsetof(C.nr_tensor{}.device))
}

// Shape returns a copy of the extents.
func (t Tensor) Shape() []int64 {
	defer runtime.KeepAlive(t.value.hold)
	tensor := at[C.nr_tensor](t.value.object())
	return append([]int64{}, unsafe.Slice((*int64)(unsafe.Pointer(tensor.shape)), tensor.rank)...)
}

// TensorData returns a copy of a CPU tensor's data. T must be byte, or match the dtype.
func TensorData[T Element](t Tensor) ([]T, error) {
	defer runtime.KeepAlive(t.value.hold)
	if t.value.IsNone() {
		return nil, t.value.mismatch(KindTensor)
	}
	if t.Device().Type != 1 {
		return nil, newError(ErrValue, "the tensor's data is on %v, not on the CPU", t.Device())
	}
	var item T
	width := int(unsafe.Sizeof(item))
	if _, raw := any(item).(byte); !raw && !holdsLane[T](t.DType()) {
		return nil, newError(ErrType, "a tensor of %v cannot be read as %T", t.DType(), item)
	}
	tensor := at[C.nr_tensor](t.value.bits)
	return append([]T{}, unsafe.Slice((*T)(tensor.data), int(tensor.byte_size)/width)...), nil
}

// holdsLane tells whether T is the Go type of one lane.
func holdsLane[T Element](dtype DType) bool {
	one, code := T(1), uint8(C.NR_DTYPE_UINT)
	if one/2 != 0 {
		code = C.NR_DTYPE_FLOAT
	} else if -one < 0 {
		code = C.NR_DTYPE_INT
	}
	return dtype.Code == code && uintptr(dtype.Bits) == 8*unsafe.Sizeof(one)
}
