package noderef

// #include "bridge.h"
import "C"

import (
	"runtime"
	"unsafe"
)

// Len returns the size of an array or a map, and zero for anything else.
func (v Value) Len() (size int) {
	switch v.index() {
	case C.NR_INDEX_ARRAY:
		size = int(at[C.nr_array](v.bits).size)
	case C.NR_INDEX_MAP:
		size = int(at[C.nr_map](v.bits).size)
	}
	runtime.KeepAlive(v.hold)
	return size
}

// arrayItem reads an item whose index is in range.
func arrayItem(array address, i int) cell {
	items := array + C.sizeof_nr_array
	storage := at[C.nr_array](array).storage
	if storage == C.NR_STORE_ANYS {
		return *at[cell](items + address(i)*C.sizeof_nr_any)
	}
	switch word := *at[uint64](items + address(i)*8); storage {
	case C.NR_STORE_OBJECTS:
		return orNone(C.NR_OBJECT, word)
	case C.NR_STORE_INTS:
		return cell{C.NR_INT, word}
	case C.NR_STORE_FLOATS:
		return cell{C.NR_FLOAT, word}
	default:
		return cell{C.NR_STRING, word}
	}
}

// mapCells aliases a map's keys and values, in turn.
func mapCells(object address) []cell {
	return unsafe.Slice(at[cell](object+C.sizeof_nr_map), 2*int(at[C.nr_map](object).size))
}

// Item returns an item of an array.
func (v Value) Item(i int) (Value, error) {
	if v.index() != C.NR_INDEX_ARRAY {
		return None, v.mismatch(KindArray)
	}
	if size := v.Len(); i < 0 || i >= size {
		return None, newError(ErrIndex, "index %d is out of range for an array of %d items", i, size)
	}
	return v.below(arrayItem(v.bits, i)), nil
}

// Items returns the items of an array, and nil for anything else.
func (v Value) Items() []Value {
	if v.index() != C.NR_INDEX_ARRAY {
		return nil
	}
	items := make([]Value, v.Len())
	for i := range items {
		items[i] = v.below(arrayItem(v.bits, i))
	}
	return items
}

// A Pair is an entry of a map. A slice of them converts to a map in that order.
type Pair[K, V any] struct {
	Key   K
	Value V
}

type pair interface{ entry() (key, value any) }

func (p Pair[K, V]) entry() (key, value any) { return p.Key, p.Value }

// Entries returns the entries of a map in their order, and nil for anything else.
func (v Value) Entries() []Pair[Value, Value] {
	if v.index() != C.NR_INDEX_MAP {
		return nil
	}
	cells := mapCells(v.bits)
	entries := make([]Pair[Value, Value], len(cells)/2)
	for i := range entries {
		entries[i] = Pair[Value, Value]{v.below(cells[2*i]), v.below(cells[2*i+1])}
	}
	return entries
}

// Lookup returns the value that a map has for a key, or an error of kind [ErrKey].
func (v Value) Lookup(key any) (Value, error) {
	if v.index() != C.NR_INDEX_MAP {
		return None, v.mismatch(KindMap)
	}
	wanted, err := ValueOf(key)
	if err != nil {
		return None, err
	}
	var entry *C.nr_entry
	err = takeError(C.nr_map_find(at[C.nr_map](v.bits), wanted.c(), &entry))
	runtime.KeepAlive(wanted.hold)
	if err != nil {
		return None, err
	}
	if entry == nil {
		return None, newError(ErrKey, "the map has no key %v", wanted)
	}
	return v.below(cellOf(entry.value)), nil
}

// takeNames converts an owned array of strings.
func takeNames(list func(out **C.nr_array) *C.nr_error) ([]string, error) {
	var array *C.nr_array
	if err := takeError(list(&array)); err != nil {
		return nil, err
	}
	return As[[]string](adopt(objectCell(array)))
}

// An Optional is a value that may be none.
type Optional[T any] struct {
	value   T
	present bool
}

// Some makes an Optional that is present. The zero Optional is none.
func Some[T any](value T) Optional[T] { return Optional[T]{value, true} }

// Get returns the value, and whether it is present.
func (o Optional[T]) Get() (T, bool) { return o.value, o.present }

type optional interface{ orNil() any }

func (o Optional[T]) orNil() any {
	if !o.present {
		return nil
	}
	return o.value
}

// A List is a typed view of an array. The zero List is empty.
type List[T any] struct {
	array Value
	item  func(Value) T
}

// Len returns the number of items.
func (l List[T]) Len() int { return l.array.Len() }

// At returns an item. Like a slice, it panics if the index is out of range.
func (l List[T]) At(i int) T {
	item, err := l.array.Item(i)
	if err != nil {
		panic(err)
	}
	return l.item(item)
}

// Slice returns the items in a new slice.
func (l List[T]) Slice() []T {
	items := make([]T, l.Len())
	for i := range items {
		items[i] = l.At(i)
	}
	return items
}

// Untyped returns the array.
func (l List[T]) Untyped() Value { return l.array }

func (l List[T]) String() string { return l.array.String() }

// A Map is a typed view of a map. The zero Map is empty.
type Map[K, V any] struct {
	entries Value
	key     func(Value) K
	value   func(Value) V
}

// Len returns the number of entries.
func (m Map[K, V]) Len() int { return m.entries.Len() }

// Get returns the value for a key, and whether there is one.
func (m Map[K, V]) Get(key K) (value V, ok bool) {
	found, err := m.entries.Lookup(key)
	if err != nil {
		return value, false
	}
	return m.value(found), true
}

// Entries returns the entries in their order.
func (m Map[K, V]) Entries() []Pair[K, V] {
	entries := make([]Pair[K, V], m.Len())
	for i, entry := range m.entries.Entries() {
		entries[i] = Pair[K, V]{m.key(entry.Key), m.value(entry.Value)}
	}
	return entries
}

// Untyped returns the map.
func (m Map[K, V]) Untyped() Value { return m.entries }

func (m Map[K, V]) String() string { return m.entries.String() }
