package noderef

// #include "bridge.h"
import "C"

import (
	"reflect"
	"sync/atomic"
)

// A View is a generated, typed view of a node. The zero view is none, and reading a field of it
// panics, as it does through a nil pointer.
type View interface {
	Valuer
	// NoderefLayout returns the layout that the view was generated for.
	NoderefLayout() *Layout
}

// Match converts a value to the typed view T, and tells whether it is an instance. It panics where
// [As] would fail with [ErrConflict], which cannot happen once any view of T's package exists.
func Match[T View](value Valuer) (result T, ok bool) {
	layout, wrap := viewOf[T]()
	if wrap == nil {
		panic(newError(ErrType, "%v is not a generated view", typeOf[T]()))
	}
	of, err := layout.Type()
	if err != nil {
		panic(err)
	}
	if node := untyped(value); node.Type().Is(of) {
		return wrap(node), true
	}
	return result, false
}

// viewOf returns a nil function unless T itself is a view; a struct that embeds one is not.
func viewOf[T any]() (*Layout, func(Value) T) {
	var zero T
	view, ok := any(zero).(View)
	if !ok || typeOf[T]().Kind() != reflect.Struct {
		return nil, nil
	}
	layout := view.NoderefLayout()
	wrap, _ := layout.wrap.(func(Value) T)
	return layout, wrap
}

// layoutOf is viewOf for reflection.
func layoutOf(t reflect.Type) *Layout {
	if view, ok := reflect.Zero(t).Interface().(View); ok && t.Kind() == reflect.Struct {
		if layout := view.NoderefLayout(); reflect.TypeOf(layout.wrap).Out(0) == t {
			return layout
		}
	}
	return nil
}

// Layouts is what a generated package assumes of its types. They are checked together, since a
// view's fields lead to views of other types with no further check.
type Layouts struct {
	all   []*Layout
	types atomic.Value // A []*Type, once the check has passed.
}

// A Layout is what a generated view assumes of its type.
type Layout struct {
	owner *Layouts
	index int
	decl  TypeDecl
	size  uint32
	wrap  any
}

// Add is for generated code, while its package initializes. wrap is a func(Value) VIEW.
func (l *Layouts) Add(wrap any, size uint32, decl TypeDecl) *Layout {
	l.all = append(l.all, &Layout{l, len(l.all), decl, size, wrap})
	return l.all[len(l.all)-1]
}

// Check compares the layouts with the loaded library. Only success is remembered, so a plugin may
// be loaded after a check has failed.
func (l *Layouts) Check() error {
	_, err := l.checked()
	return err
}

func (l *Layouts) checked() ([]*Type, error) {
	if types, ok := l.types.Load().([]*Type); ok {
		return types, nil
	}
	types := make([]*Type, len(l.all))
	for i, layout := range l.all {
		var err error
		types[i], err = layout.decl.submit(func(desc *C.nr_type_desc, out **C.nr_type) *C.nr_error {
			desc.instance_size = C.uint32_t(layout.size)
			return C.nr_type_expect(desc, out)
		})
		if err != nil {
			return nil, err
		}
	}
	l.types.Store(types)
	return types, nil
}

// Type checks the generated package, and returns the view's registered type.
func (l *Layout) Type() (*Type, error) {
	types, err := l.owner.checked()
	if err != nil {
		return nil, err
	}
	return types[l.index], nil
}

// require fails unless v may be wrapped in the view.
func (l *Layout) require(v Value) error {
	of, err := l.Type()
	if err == nil && !v.Type().Is(of) {
		return v.mismatch(of)
	}
	return err
}

// A Draft is the state of a generated builder.
type Draft struct {
	Base   Value // The node to copy, or none to start from the defaults.
	Fields Fields
}

// Set gives a field a value.
func (d *Draft) Set(name string, value any) {
	if d.Fields == nil {
		d.Fields = Fields{}
	}
	d.Fields[name] = value
}

// Build makes a node that the layout's view may wrap.
func (d *Draft) Build(layout *Layout) (Value, error) {
	if err := layout.owner.Check(); err != nil {
		return None, err
	}
	if d.Base.IsNone() {
		return Make(layout.decl.Key, d.Fields)
	}
	return Replace(d.Base, d.Fields)
}
