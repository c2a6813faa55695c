package noderef

// #include "bridge.h"
import "C"

import (
	"strings"
	"unsafe"
)

// An address is a place in the library's memory. It is an integer, so that the collector never
// meets a stale one. Whoever reads through it must keep the owning hold alive until afterwards.
type address = uint64

func at[T any](place address) *T { return *(**T)(unsafe.Pointer(&place)) }

func addressOf[T any](pointer *T) address { return address(uintptr(unsafe.Pointer(pointer))) }

// A cell is an nr_any, whose union cgo would show as bytes.
type cell struct{ kind, bits uint64 }

func cellOf(value C.nr_any) cell { return *(*cell)(unsafe.Pointer(&value)) }

func (c cell) c() C.nr_any { return *(*C.nr_any)(unsafe.Pointer(&c)) }

// orNone makes the cell of a nullable word.
func orNone(kind, word uint64) cell {
	if word == 0 {
		return cell{}
	}
	return cell{kind, word}
}

func objectCell[T any](object *T) cell { return orNone(C.NR_OBJECT, addressOf(object)) }

// counted tells whether an owned cell holds a reference.
func (c cell) counted() bool { return c.kind >= C.NR_STRING && c.bits&1 == 0 }

// typeIndex reads an object's header.
func typeIndex(object address) uint32 { return uint32(at[C.nr_object](object).tag) >> 8 }

// contents aliases the text of a Bytes object or a long string.
func contents(object address) []byte {
	return unsafe.Slice(at[byte](object+C.sizeof_nr_bytes), at[C.nr_bytes](object).size)
}

// textOf copies the text of an nr_string that is not null.
func textOf(word uint64) string {
	if word&1 == 0 {
		return string(contents(word))
	}
	inline := (*[8]byte)(unsafe.Pointer(&word))
	return string(inline[1 : 1+inline[0]>>1])
}

// takeText copies an owned string and releases it.
func takeText(text C.nr_string) string {
	defer C.nr_string_release(text)
	return textOf(uint64(text.word))
}

// first points to a slice's items, and is not null even if there are none.
func first[C, T any](items []T) *C {
	if len(items) == 0 {
		return new(C)
	}
	return (*C)(unsafe.Pointer(&items[0]))
}

// textData lends a string's bytes to C, with no NUL after them.
func textData(text string) *C.char {
	if text == "" {
		return new(C.char)
	}
	return *(**C.char)(unsafe.Pointer(&text))
}

// checkName refuses text that C would cut short.
func checkName(name string) error {
	if strings.IndexByte(name, 0) >= 0 {
		return newError(ErrValue, "%q has a NUL in it", name)
	}
	return nil
}

// withName lends a NUL-terminated string to one call.
func withName(name string, call func(*C.char) *C.nr_error) error {
	if err := checkName(name); err != nil {
		return err
	}
	return takeError(call(textData(name + "\x00")))
}

func combine[T ~uint32](flags []T) (all T) {
	for _, flag := range flags {
		all |= flag
	}
	return all
}
