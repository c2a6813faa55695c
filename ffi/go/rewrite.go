package noderef

// #include "bridge.h"
import "C"

import (
	"runtime"
	"runtime/cgo"
)

type rewriter struct {
	root    Value
	rewrite func(Value) (any, error)
}

// Rewrite calls rewrite, bottom-up, on each distinct node that is a T: a typed view, or [Value] for
// every node. The node has its children rewritten already. The callback returns a replacement, or
// nil to keep the node. Sharing is kept, and what did not change is returned as it is.
func Rewrite[T Valuer](root any, rewrite func(node T) (any, error)) (Value, error) {
	of, wrap, err := selection[T]()
	if err != nil {
		return None, err
	}
	return of.Rewrite(root, func(node Value) (any, error) { return rewrite(wrap(node)) })
}

// Rewrite is [Rewrite] for the instances of t.
func (t *Type) Rewrite(root any, rewrite func(node Value) (any, error)) (Value, error) {
	return transform(root, func(root Value, out *C.nr_any) *C.nr_error {
		handle := cgo.NewHandle(&rewriter{root, rewrite})
		defer handle.Delete()
		return C.nrgo_rewrite(root.c(), t.c, C.uintptr_t(handle), out)
	})
}

// withValue converts data, and keeps it alive during a call.
func withValue(data any, call func(Value) *C.nr_error) error {
	value, err := ValueOf(data)
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(value.hold)
	return takeError(call(value))
}

func transform(root any, call func(Value, *C.nr_any) *C.nr_error) (Value, error) {
	var result C.nr_any
	if err := withValue(root, func(root Value) *C.nr_error { return call(root, &result) }); err != nil {
		return None, err
	}
	return adoptGraph(cellOf(result)), nil
}

// Substitute replaces the nodes that are the keys of a map, such as a slice of [Pair], all at once.
// A bound variable that would capture one in a replacement gets a fresh copy.
func Substitute(root, replacements any) (Value, error) {
	table, err := ValueOf(replacements)
	if err == nil {
		err = table.expect(KindMap)
	}
	if err != nil {
		return None, err
	}
	defer runtime.KeepAlive(table.hold)
	return transform(root, func(root Value, out *C.nr_any) *C.nr_error {
		return C.nr_substitute(root.c(), at[C.nr_map](table.bits), out)
	})
}

// FreshenVariables returns an equal graph in which every bound variable is a new node.
func FreshenVariables(root any) (Value, error) {
	return transform(root, func(root Value, out *C.nr_any) *C.nr_error {
		return C.nr_freshen_variables(root.c(), out)
	})
}

// MergeEqual makes equal subgraphs one. With [Exact], those whose ignored fields differ stay apart.
func MergeEqual(root any, flags ...CompareFlags) (Value, error) {
	return transform(root, func(root Value, out *C.nr_any) *C.nr_error {
		return C.nr_merge_equal(root.c(), C.uint32_t(combine(flags)), out)
	})
}

// FreeVariables returns the variables that are used where no binding is in scope.
func FreeVariables(root any) ([]Value, error) {
	var found *C.nr_array
	err := withValue(root, func(root Value) *C.nr_error { return C.nr_free_variables(root.c(), &found) })
	if err != nil {
		return nil, err
	}
	return adopt(objectCell(found)).Items(), nil
}

// CheckScopes fails, with a path, at the first such use.
func CheckScopes(root any) error {
	return withValue(root, func(root Value) *C.nr_error { return C.nr_check_scopes(root.c()) })
}
