package noderef

// #include "bridge.h"
import "C"

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Type describes a kind of node. Types live for ever, and compare with ==.
type Type struct {
	c      *C.nr_type
	key    string
	fields []Field
	byName map[string]int
	edges  []edge // The fields that may hold an object, last first.
}

// A Field describes a field of a type, or a parameter of a function.
type Field struct {
	Name     string
	Spec     string // Such as "i32" or "Array<PrimExpr>?".
	Doc      string
	Flags    FieldFlags
	Required bool
	Default  Value
	Min, Max Value // None if there is no bound.
	Choices  []Value

	offset   address
	storedAs uint8
	spec     *C.nr_spec
	members  map[int32]cell // An enum's names.
}

// TypeFlags say how the nodes of a type behave.
type TypeFlags uint32

// The flags of a type.
const (
	Abstract TypeFlags = C.NR_TYPE_ABSTRACT // Only its subtypes can be constructed.
	Variable TypeFlags = C.NR_TYPE_VARIABLE // Compares by identity, or through a binding.
	Uniqued  TypeFlags = C.NR_TYPE_UNIQUED  // Equal values are one node.
	Scope    TypeFlags = C.NR_TYPE_SCOPE    // Ends the variables that Defines introduces below it.
	StandIn  TypeFlags = C.NR_TYPE_STAND_IN // Built from a file's table, and not registered.
)

// FieldFlags say how a field takes part in equality and scoping.
type FieldFlags uint32

// The flags of a field.
const (
	Ignored FieldFlags = C.NR_FIELD_IGNORED // Left out of equality and hashing.
	Binds   FieldFlags = C.NR_FIELD_BINDS   // Binds its variables for the node's later fields.
	Defines FieldFlags = C.NR_FIELD_DEFINES // Binds them until the enclosing Scope node ends.
)

// The library's type table is mirrored on first use, in pages that are read without a lock.
const typesPerPage = 1024

type typePage [typesPerPage]unsafe.Pointer

var (
	typePages [C.NR_MAX_TYPES / typesPerPage]unsafe.Pointer
	typeMutex sync.Mutex
)

func typeAt(index uint32) *Type {
	if page := (*typePage)(atomic.LoadPointer(&typePages[index/typesPerPage])); page != nil {
		if t := atomic.LoadPointer(&page[index%typesPerPage]); t != nil {
			return (*Type)(t)
		}
	}
	return mirrorType(index)
}

func mirrorType(index uint32) *Type {
	typeMutex.Lock()
	defer typeMutex.Unlock()
	page := &typePages[index/typesPerPage]
	if *page == nil {
		atomic.StorePointer(page, unsafe.Pointer(new(typePage)))
	}
	entry := &(*typePage)(*page)[index%typesPerPage]
	if *entry == nil {
		atomic.StorePointer(entry, unsafe.Pointer(readType(unsafe.Slice(C.nr_type_table, index+1)[index])))
	}
	return (*Type)(*entry)
}

func readType(c *C.nr_type) *Type {
	t := &Type{c: c, key: C.GoString(c.key), byName: map[string]int{}}
	t.fields = readFields(c.fields, c.field_count)
	for i := len(t.fields) - 1; i >= 0; i-- {
		field := &t.fields[i]
		t.byName[field.Name] = i
		if field.storedAs == C.NR_KIND_ENUM {
			field.members = memberNames(field.spec)
		}
		if boxed := field.spec.kind == C.NR_KIND_ANY; boxed || field.spec.kind == C.NR_KIND_OBJECT {
			t.edges = append(t.edges, edge{uint32(field.offset), boxed, field.Flags&Ignored != 0})
		}
	}
	return t
}

// memberNames makes strings that live for ever, as their type does.
func memberNames(enum *C.nr_spec) map[int32]cell {
	names := map[int32]cell{}
	for _, member := range unsafe.Slice(enum.members, enum.member_count) {
		var name C.nr_any
		if err := takeError(C.nr_convert(enum, intCell(int64(member.value)).c(), &name)); err != nil {
			panic(err)
		}
		names[int32(member.value)] = cellOf(name)
	}
	return names
}

func readFields(list **C.nr_field, count C.size_t) []Field {
	fields := make([]Field, count)
	for i, c := range unsafe.Slice(list, count) {
		fields[i] = Field{
			Name:     C.GoString(c.name),
			Spec:     C.GoString(c.spec.text),
			Doc:      C.GoString(c.doc),
			Flags:    FieldFlags(c.flags) & (Ignored | Binds | Defines),
			Required: c.default_value.kind == C.NR_ABSENT,
			Min:      share(cellOf(c.min)),
			Max:      share(cellOf(c.max)),
			Choices:  Value{cell: objectCell(c.choices)}.Items(),
			offset:   address(c.offset),
			storedAs: uint8(c.spec.stored_as),
			spec:     c.spec,
		}
		for j, choice := range fields[i].Choices {
			fields[i].Choices[j] = choice.Detach()
		}
		if !fields[i].Required {
			fields[i].Default = share(cellOf(c.default_value))
		}
	}
	return fields
}

// FindType returns the type that is registered under a key.
func FindType(key string) (*Type, error) {
	var found *C.nr_type
	err := withName(key, func(key *C.char) *C.nr_error { return C.nr_type_find(key, &found) })
	if err != nil {
		return nil, err
	}
	return typeAt(uint32(found.index)), nil
}

// TypeKeys returns every registered key, sorted.
func TypeKeys() ([]string, error) {
	return takeNames(func(out **C.nr_array) *C.nr_error { return C.nr_type_keys(out) })
}

// Type returns the type of a node or another object, and nil for none, scalars and strings.
func (v Value) Type() *Type {
	if index := v.index(); index != 0 {
		return typeAt(index)
	}
	return nil
}

// Key returns the name that the type is registered under. A nil type has the key "".
func (t *Type) Key() string {
	if t == nil {
		return ""
	}
	return t.key
}

func (t *Type) String() string { return t.Key() }

// Doc returns the type's description.
func (t *Type) Doc() string { return C.GoString(t.c.doc) }

// Flags returns the type's flags.
func (t *Type) Flags() TypeFlags { return TypeFlags(t.c.flags) }

// Parent returns the type that t extends, which for Object is nil.
func (t *Type) Parent() *Type {
	if t.c.parent == nil {
		return nil
	}
	return typeAt(uint32(t.c.parent.index))
}

// Fields returns the fields in declared order, inherited ones first.
func (t *Type) Fields() []Field { return append([]Field{}, t.fields...) }

// Is tells whether t is ancestor or one of its subtypes. It is false if either is nil.
func (t *Type) Is(ancestor *Type) bool {
	return t != nil && ancestor != nil && t.c.ancestors[ancestor.c.depth] == ancestor.c
}

// Methods returns the names that [Value.CallMethod] takes for nodes of this type, sorted.
func (t *Type) Methods() ([]string, error) {
	return takeNames(func(out **C.nr_array) *C.nr_error { return C.nr_method_names(t.c, out) })
}
