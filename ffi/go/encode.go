package noderef

// #include "bridge.h"
import "C"

import (
	"reflect"
	"sort"
)

// Go data may contain itself, so conversions stop at this depth.
const maxNesting = 1000

// ValueOf converts Go data, as every parameter of type any does:
//
//   - nil and an empty [Optional] give none;
//   - bools, numbers, strings, [DType], [Device] and [Pointer] give themselves;
//   - []byte gives Bytes, a slice of [Pair] a map, and any other slice or array an array;
//   - a map with string or integer keys gives a map in the order of its keys;
//   - a func gives a function, as from [NewFunction];
//   - a [Value], a typed view and a [*Graph] give what they hold.
//
// Slices and maps may be nested 1000 deep.
func ValueOf(data any) (Value, error) {
	switch data := data.(type) {
	case Value:
		return data, nil
	case *Graph:
		return data.Root()
	}
	t := newTape()
	t.push(data, 0)
	if t.err == nil && t.steps == 0 {
		value := Value{cell: t.stack[0]}
		if len(t.holds) != 0 {
			value.hold = t.holds[0]
		}
		t.rewind()
		tapes.Put(t)
		return value, nil
	}
	return t.evaluate(adopt)
}

// push adds exactly one operand, even when it fails.
func (t *tape) push(data any, depth int) {
	switch data := data.(type) {
	case nil:
		t.pushCell(cell{})
	case Value:
		t.pushValue(data)
	case int:
		t.pushCell(intCell(int64(data)))
	case string:
		t.pushString(data)
	case DType:
		t.pushCell(data.cell())
	case Device:
		t.pushCell(data.cell())
	case Pointer:
		t.pushCell(cell{C.NR_POINTER, uint64(data)})
	case Ref:
		if data == Default {
			t.fail(errMisplacedDefault)
		}
		t.pushCell(t.operand(data))
	case *Graph:
		root, err := data.Root()
		t.fail(err)
		t.pushValue(root)
	default:
		t.pushReflected(data, depth)
	}
}

func (t *tape) refuse(err error) {
	t.fail(err)
	t.pushCell(cell{})
}

func (t *tape) pushReflected(data any, depth int) {
	if depth > maxNesting {
		t.fail(newError(ErrValue, "Go data is nested more than %d deep, or contains itself", maxNesting))
	}
	value := reflect.ValueOf(data)
	if t.err != nil || value.Kind() == reflect.Pointer && value.IsNil() {
		t.pushCell(cell{})
		return
	}
	switch data := data.(type) {
	case Valuer:
		t.pushValue(data.Untyped())
		return
	case optional:
		t.push(data.orNil(), depth+1)
		return
	}
	switch kind := value.Kind(); {
	case kind == reflect.Bool && value.Bool():
		t.pushCell(cell{C.NR_BOOL, 1})
	case kind == reflect.Bool:
		t.pushCell(cell{C.NR_BOOL, 0})
	case value.CanInt():
		t.pushCell(intCell(value.Int()))
	case value.CanUint():
		t.pushCell(uintCell(value.Uint()))
	case value.CanFloat():
		t.pushCell(floatCell(value.Float()))
	case kind == reflect.String:
		t.pushString(value.String())
	case kind == reflect.Slice && value.Type().Elem() == typeOf[byte]():
		t.text = append(t.text, value.Bytes()...)
		t.pushText(C.NRGO_BYTES, len(t.text)-value.Len())
	case kind == reflect.Slice || kind == reflect.Array:
		t.pushSequence(value, depth+1)
	case kind == reflect.Map:
		t.pushMap(value, depth+1)
	case kind == reflect.Func:
		function, err := NewFunction(data)
		t.fail(err)
		t.pushValue(function.value)
	default:
		t.refuse(newError(ErrType, "a Go %T cannot be converted to a value", data))
	}
}

func typeOf[T any]() reflect.Type { return reflect.TypeOf((*T)(nil)).Elem() }

func isPair(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.Implements(typeOf[pair]())
}

func (t *tape) pushSequence(items reflect.Value, depth int) {
	base := len(t.stack)
	if !isPair(items.Type().Elem()) {
		for i := 0; i < items.Len(); i++ {
			t.push(items.Index(i).Interface(), depth)
		}
		t.finishStep(C.NRGO_ARRAY, 0, base)
		return
	}
	for i := 0; i < items.Len(); i++ {
		key, value := items.Index(i).Interface().(pair).entry()
		t.push(key, depth)
		t.push(value, depth)
	}
	t.finishStep(C.NRGO_MAP, 0, base)
}

// pushMap sorts the keys, since Go's order is random and the library's is saved.
func (t *tape) pushMap(entries reflect.Value, depth int) {
	keys := entries.MapKeys()
	switch key := reflect.Zero(entries.Type().Key()); {
	case key.Kind() == reflect.String:
		sort.Slice(keys, func(i, j int) bool { return keys[i].String() < keys[j].String() })
	case key.CanInt():
		sort.Slice(keys, func(i, j int) bool { return keys[i].Int() < keys[j].Int() })
	case key.CanUint():
		sort.Slice(keys, func(i, j int) bool { return keys[i].Uint() < keys[j].Uint() })
	default:
		t.refuse(newError(ErrType, "the keys of a Go %v have no order: use a slice of noderef.Pair",
			entries.Type()))
		return
	}
	base := len(t.stack)
	for _, key := range keys {
		t.push(key.Interface(), depth)
		t.push(entries.MapIndex(key).Interface(), depth)
	}
	t.finishStep(C.NRGO_MAP, 0, base)
}
