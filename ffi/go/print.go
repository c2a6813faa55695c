package noderef

// #include "bridge.h"
import "C"

import "runtime"

// PrintFlags change how a value is printed.
type PrintFlags uint32

// The flags of the printer.
const (
	Plain   PrintFlags = C.NR_PRINT_PLAIN    // Show fields, not the types' own short forms.
	OneLine PrintFlags = C.NR_PRINT_ONE_LINE // Break no lines, and stop after 200 bytes.
)

// Print returns the whole text of a value. Shared and deep nodes get lines of their own.
func Print(data any, flags ...PrintFlags) (string, error) {
	return render(data, func(value Value, out *C.nr_string) *C.nr_error {
		return C.nr_print(value.c(), C.uint32_t(combine(flags)), 0, out)
	})
}

// String returns the text of a value on one line, cut if it is long.
func (v Value) String() string {
	defer runtime.KeepAlive(v.hold)
	return describe(func(out *C.nr_string) *C.nr_error {
		return C.nr_print(v.c(), C.NR_PRINT_ONE_LINE, 0, out)
	})
}

func render(data any, call func(Value, *C.nr_string) *C.nr_error) (string, error) {
	var text C.nr_string
	if err := withValue(data, func(value Value) *C.nr_error { return call(value, &text) }); err != nil {
		return "", err
	}
	return takeText(text), nil
}

// describe is for String methods, which have no other place for an error than their text.
func describe(call func(*C.nr_string) *C.nr_error) string {
	var text C.nr_string
	if err := takeError(call(&text)); err != nil {
		return "<" + err.Error() + ">"
	}
	return takeText(text)
}
