package noderef

// #include "bridge.h"
import "C"

import "unsafe"

// A DType is an element type, numbered as in DLPack. Fields of this kind also take its text.
type DType struct {
	_     [0]uint32
	Code  uint8
	Bits  uint8
	Lanes uint16
}

// A Device is a place for tensors, numbered as in DLPack. Fields of this kind also take its text.
type Device struct{ Type, Index int32 }

// A Pointer is an address outside Go's memory, which the library carries and never follows.
type Pointer uintptr

// ParseDType reads text such as "float32" or "int8x4".
func ParseDType(text string) (dtype DType, err error) {
	out := (*C.nr_dtype)(unsafe.Pointer(&dtype))
	err = takeError(C.nr_dtype_parse(textData(text), C.size_t(len(text)), out))
	return dtype, err
}

// ParseDevice reads text such as "cuda:0".
func ParseDevice(text string) (device Device, err error) {
	out := (*C.nr_device)(unsafe.Pointer(&device))
	err = takeError(C.nr_device_parse(textData(text), C.size_t(len(text)), out))
	return device, err
}

func (d DType) cell() cell {
	return cell{C.NR_DTYPE, uint64(d.Code) | uint64(d.Bits)<<8 | uint64(d.Lanes)<<16}
}

func (d Device) cell() cell {
	return cell{C.NR_DEVICE, uint64(uint32(d.Type)) | uint64(d.Index)<<32}
}

func (d DType) c() C.nr_dtype { return *(*C.nr_dtype)(unsafe.Pointer(&d)) }

func (d DType) String() string {
	return describe(func(out *C.nr_string) *C.nr_error { return C.nr_dtype_text(d.c(), out) })
}

func (d Device) String() string {
	device := *(*C.nr_device)(unsafe.Pointer(&d))
	return describe(func(out *C.nr_string) *C.nr_error { return C.nr_device_text(device, out) })
}
