package noderef

// #include "bridge.h"
import "C"

import "runtime"

// A Function is a view of a function of any language. The zero Function is none.
type Function struct{ value Value }

// Untyped returns the function as a value.
func (f Function) Untyped() Value { return f.value }

func (f Function) String() string { return f.value.String() }

// Doc returns the function's description.
func (f Function) Doc() string {
	defer runtime.KeepAlive(f.value.hold)
	return C.GoString(at[C.nr_function](f.value.object()).doc)
}

// Params returns the function's parameters.
func (f Function) Params() []Field {
	defer runtime.KeepAlive(f.value.hold)
	function := at[C.nr_function](f.value.object())
	return readFields(function.params, function.param_count)
}

// Call calls the function. If the last argument is a [Fields], it gives arguments by name.
func (f Function) Call(args ...any) (Value, error) {
	if f.value.IsNone() {
		return None, f.value.mismatch(KindFunction)
	}
	var named Fields
	if last := len(args) - 1; last >= 0 {
		if fields, ok := args[last].(Fields); ok {
			args, named = args[:last], fields
		}
	}
	t := newTape()
	t.pushValue(f.value)
	for _, arg := range args {
		t.push(arg, 0)
	}
	t.pushFields(named)
	t.finishStep(C.NRGO_CALL, uint64(len(args)), 0)
	return t.evaluate(adoptGraph)
}

func findFunction(name string, find func(*C.char, **C.nr_function) *C.nr_error) (Function, error) {
	var found *C.nr_function
	if err := withName(name, func(name *C.char) *C.nr_error { return find(name, &found) }); err != nil {
		return Function{}, err
	}
	return Function{Value{cell: objectCell(found)}}, nil
}

// FindFunction returns the function that is registered under a name.
func FindFunction(name string) (Function, error) {
	return findFunction(name, func(name *C.char, out **C.nr_function) *C.nr_error {
		return C.nr_function_find(name, out)
	})
}

// Call finds a registered function and calls it.
func Call(name string, args ...any) (Value, error) {
	function, err := FindFunction(name)
	if err != nil {
		return None, err
	}
	return function.Call(args...)
}

// CallAs is [Call], then [As].
func CallAs[T any](name string, args ...any) (result T, err error) {
	value, err := Call(name, args...)
	if err != nil {
		return result, err
	}
	return As[T](value)
}

// CallMethod calls the function "KEY.name" with v first. KEY is the kind of a handle, or the key of
// a node's type or of an ancestor.
func (v Value) CallMethod(name string, args ...any) (Value, error) {
	args = append([]any{v}, args...)
	if v.index() == C.NR_INDEX_HANDLE {
		return Call(C.GoString(at[C.nr_handle](v.bits).kind)+"."+name, args...)
	}
	t := v.Type()
	if t == nil {
		return None, v.mismatch(KindNode)
	}
	method, err := findFunction(name, func(name *C.char, out **C.nr_function) *C.nr_error {
		return C.nr_method_find(t.c, name, out)
	})
	if err != nil {
		return None, err
	}
	return method.Call(args...)
}

// FunctionNames returns every registered name, sorted.
func FunctionNames() ([]string, error) {
	return takeNames(func(out **C.nr_array) *C.nr_error { return C.nr_function_names(out) })
}

// Register publishes a [Function], a [FunctionDecl] or a Go func to every language. It then lives
// for ever. A name that is taken is an error.
func Register(name string, function any) error { return register(name, function, false) }

// Override is [Register], but replaces a function that has the name.
func Override(name string, function any) error { return register(name, function, true) }

func register(name string, body any, replace bool) error {
	function, err := newFunction(name, body)
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(function.value.hold)
	return withName(name, func(name *C.char) *C.nr_error {
		return C.nr_function_register(name, at[C.nr_function](function.value.bits), C.bool(replace))
	})
}

// LoadPlugin opens a shared library and registers its types and functions, all or nothing.
func LoadPlugin(path string) error {
	return withName(path, func(path *C.char) *C.nr_error { return C.nr_plugin_load(path) })
}
