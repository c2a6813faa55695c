package noderef

// #include "bridge.h"
import "C"

import (
	"math"
	"runtime"
	"unsafe"
)

// A TypeDecl declares a node type. Only Key is needed.
type TypeDecl struct {
	Key     string
	Parent  string // Empty means "Node".
	Doc     string
	Flags   TypeFlags
	Fields  []FieldDecl // Without the inherited ones.
	Was     string      // The key that older files use.
	Retired []string    // Fields that older files have, and loading drops.

	// Verify refuses a node whose fields disagree.
	Verify func(node Value) error
	// Coerce turns a value that is not a node into this type where one is wanted, or returns nil
	// to refuse. It must be pure.
	Coerce func(value Value) (any, error)
	// Upgrade turns the stand-in for an older version of the type, from a file, into a node.
	Upgrade func(old Value) (any, error)
}

// A FieldDecl declares a field or a parameter. Only Name and Spec are needed.
type FieldDecl struct {
	Name             string
	Spec             string // Such as "i32", "str?" or "Array<demo.Expr>".
	Doc              string
	Flags            FieldFlags
	Default          any // Nil means that it is required; a default of none is [None].
	Min, Max         any
	Choices          []any
	MinSize, MaxSize int    // A MaxSize of zero means no limit.
	Was              string // The name that older files use.
	Offset           uint32 // Set by generated code. If not zero, a mismatch is refused.
}

// Declare registers a type. Declaring the same type again succeeds; a different one with the same
// key is an error that names the field.
func Declare(decl TypeDecl) (*Type, error) {
	return decl.submit(func(desc *C.nr_type_desc, out **C.nr_type) *C.nr_error {
		return C.nr_type_register(desc, out)
	})
}

func (d *TypeDecl) submit(call func(*C.nr_type_desc, **C.nr_type) *C.nr_error) (*Type, error) {
	var a arena
	defer a.free()
	retired := allocate[*C.char](&a, len(d.Retired))
	for i, name := range d.Retired {
		retired[i] = a.text(name)
	}
	desc := C.nr_type_desc{
		size:          C.sizeof_nr_type_desc,
		key:           a.text(d.Key),
		parent:        a.textOrNull(d.Parent),
		doc:           a.text(d.Doc),
		flags:         C.uint32_t(d.Flags),
		fields:        a.fields(d.Fields),
		field_count:   C.size_t(len(d.Fields)),
		was:           a.textOrNull(d.Was),
		retired:       &retired[0],
		retired_count: C.size_t(len(d.Retired)),
	}
	if d.Verify != nil {
		desc.verify = at[C.nr_function](a.value(d.Verify).bits)
	}
	if d.Coerce != nil {
		desc.coerce = at[C.nr_function](a.value(d.Coerce).bits)
	}
	if d.Upgrade != nil {
		desc.upgrade = at[C.nr_function](a.value(d.Upgrade).bits)
	}
	if a.err != nil {
		return nil, a.err
	}
	var result *C.nr_type
	if err := takeError(call(&desc, &result)); err != nil {
		return nil, err
	}
	return typeAt(uint32(result.index)), nil
}

// An arena holds what a descriptor points to, which cgo requires to be outside Go's memory.
type arena struct {
	blocks []unsafe.Pointer
	values []Value
	err    error // The first failure.
}

// allocate returns zeroed items, and one more, so that there is always a first.
func allocate[T any](a *arena, count int) []T {
	size := (count + 1) * int(unsafe.Sizeof(*new(T)))
	block := C.CBytes(make([]byte, size))
	a.blocks = append(a.blocks, block)
	return unsafe.Slice((*T)(block), count+1)
}

func (a *arena) free() {
	for _, block := range a.blocks {
		C.free(block)
	}
	runtime.KeepAlive(a.values)
}

func (a *arena) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

func (a *arena) text(text string) *C.char {
	a.fail(checkName(text))
	block := C.CString(text)
	a.blocks = append(a.blocks, unsafe.Pointer(block))
	return block
}

func (a *arena) textOrNull(text string) *C.char {
	if text == "" {
		return nil
	}
	return a.text(text)
}

func (a *arena) value(data any) cell {
	value, err := ValueOf(data)
	a.fail(err)
	a.values = append(a.values, value)
	return value.cell
}

func (a *arena) size(field string, size int) C.uint32_t {
	if size < 0 || size > math.MaxUint32 {
		a.fail(newError(ErrValue, "field '%s': %d cannot be a limit of its size", field, size))
	}
	return C.uint32_t(size)
}

func (a *arena) fields(decls []FieldDecl) *C.nr_field_desc {
	descs := allocate[C.nr_field_desc](a, len(decls))
	for i, d := range decls {
		descs[i] = C.nr_field_desc{
			size:          C.sizeof_nr_field_desc,
			name:          a.text(d.Name),
			spec:          a.text(d.Spec),
			doc:           a.text(d.Doc),
			flags:         C.uint32_t(d.Flags),
			offset:        C.uint32_t(d.Offset),
			default_value: a.value(d.Default).c(),
			min:           a.value(d.Min).c(),
			max:           a.value(d.Max).c(),
			min_size:      a.size(d.Name, d.MinSize),
			max_size:      a.size(d.Name, d.MaxSize),
			was:           a.textOrNull(d.Was),
		}
		if d.Default != nil {
			descs[i].flags |= C.NR_FIELD_HAS_DEFAULT
		}
		if d.Choices != nil {
			descs[i].choices = at[C.nr_array](a.value(d.Choices).bits)
		}
	}
	return &descs[0]
}
