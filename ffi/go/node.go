package noderef

// #include "bridge.h"
import "C"

import (
	"math"
	"runtime"
)

// Fields gives values by name. A field that is not in the map is left out, and takes its default.
type Fields map[string]any

// Make constructs a node, with all its containers and strings, in one cgo call.
func Make(key string, fields Fields) (Value, error) {
	t := newTape()
	t.make(key, fields)
	return t.evaluate(adopt)
}

// Replace returns a copy of a node with some fields changed, or the node itself if none differs.
func Replace(node any, fields Fields) (Value, error) {
	old, err := ValueOf(node)
	if err != nil {
		return None, err
	}
	if old.index() < C.NR_INDEX_NODE {
		return None, old.mismatch(KindNode)
	}
	t := newTape()
	t.pushValue(old)
	t.pushFields(fields)
	t.finishStep(C.NRGO_REPLACE, 0, 0)
	return t.evaluate(adopt)
}

// Field reads a node's field by name, with no cgo call. An enum reads as its member's name.
func (v Value) Field(name string) (Value, error) {
	t := v.Type()
	if t == nil {
		return None, v.mismatch(KindNode)
	}
	if i, ok := t.byName[name]; ok {
		return t.fields[i].read(v), nil
	}
	var field *C.nr_field
	return None, withName(name, func(name *C.char) *C.nr_error {
		return C.nr_type_field(t.c, name, &field)
	})
}

// At follows a path such as `.body.args[0]` or `.functions["main"]`.
func (v Value) At(path string) (Value, error) {
	var found C.nr_any
	err := withName(path, func(path *C.char) *C.nr_error { return C.nr_path_get(v.c(), path, &found) })
	runtime.KeepAlive(v.hold)
	if err != nil {
		return None, err
	}
	return v.below(cellOf(found)), nil
}

// Get follows a path from root, as [Value.At] does, and converts what it finds, as [As] does.
func Get[T any](root any, path string) (result T, err error) {
	value, err := ValueOf(root)
	if err == nil {
		value, err = value.At(path)
	}
	if err != nil {
		return result, err
	}
	return As[T](value)
}

func intCell(value int64) cell { return cell{C.NR_INT, uint64(value)} }

func uintCell(value uint64) cell {
	if value > math.MaxInt64 {
		return cell{C.NR_UINT, value}
	}
	return cell{C.NR_INT, value}
}

func floatCell(value float64) cell { return cell{C.NR_FLOAT, math.Float64bits(value)} }

// read takes the field from a node that has it.
func (f *Field) read(node Value) Value {
	var c cell
	switch place := node.bits + f.offset; f.storedAs {
	case C.NR_KIND_BOOL:
		c = cell{C.NR_BOOL, uint64(*at[uint8](place))}
	case C.NR_KIND_I8:
		c = intCell(int64(*at[int8](place)))
	case C.NR_KIND_I16:
		c = intCell(int64(*at[int16](place)))
	case C.NR_KIND_I32:
		c = intCell(int64(*at[int32](place)))
	case C.NR_KIND_I64:
		c = intCell(*at[int64](place))
	case C.NR_KIND_U8:
		c = uintCell(uint64(*at[uint8](place)))
	case C.NR_KIND_U16:
		c = uintCell(uint64(*at[uint16](place)))
	case C.NR_KIND_U32:
		c = uintCell(uint64(*at[uint32](place)))
	case C.NR_KIND_U64:
		c = uintCell(*at[uint64](place))
	case C.NR_KIND_F32:
		c = floatCell(float64(*at[float32](place)))
	case C.NR_KIND_F64:
		c = floatCell(*at[float64](place))
	case C.NR_KIND_DTYPE:
		c = at[DType](place).cell()
	case C.NR_KIND_DEVICE:
		c = at[Device](place).cell()
	case C.NR_KIND_ENUM:
		c = f.members[*at[int32](place)]
	case C.NR_KIND_POINTER:
		c = cell{C.NR_POINTER, *at[uint64](place)}
	case C.NR_KIND_STRING:
		c = orNone(C.NR_STRING, *at[uint64](place))
	case C.NR_KIND_OBJECT:
		c = orNone(C.NR_OBJECT, *at[uint64](place))
	default:
		c = *at[cell](place)
	}
	return node.below(c)
}
