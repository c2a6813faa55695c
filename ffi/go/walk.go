package noderef

// #include "bridge.h"
import "C"

import (
	"errors"
	"runtime"
	"sync/atomic"
)

// WalkFlags change the course of a walk.
type WalkFlags uint32

// The flags of a walk.
const (
	PreOrder    WalkFlags = C.NR_WALK_PRE_ORDER    // Parents first. The default is children first.
	SkipIgnored WalkFlags = C.NR_WALK_SKIP_IGNORED // Do not enter ignored fields.
)

// A visitor returns these to steer the walk, which does not return them.
var (
	SkipChildren = errors.New("skip this node's children") // Only has an effect with PreOrder.
	StopWalk     = errors.New("stop the walk")
)

// Walk visits each distinct node that is a T: a typed view, or [Value] for every node. It makes no
// cgo call, does not recurse, and ends at the first error.
func Walk[T Valuer](root any, visit func(node T) error, flags ...WalkFlags) error {
	of, wrap, err := selection[T]()
	if err != nil {
		return err
	}
	untypedVisit, ok := any(visit).(func(Value) error)
	if !ok {
		untypedVisit = func(node Value) error { return visit(wrap(node)) }
	}
	return of.Walk(root, untypedVisit, flags...)
}

// Collect returns the nodes that [Walk] would visit.
func Collect[T Valuer](root any, flags ...WalkFlags) (nodes []T, err error) {
	err = Walk(root, func(node T) error {
		nodes = append(nodes, node)
		return nil
	}, flags...)
	return nodes, err
}

// selection returns the type whose instances are a T, and how to wrap them.
func selection[T any]() (*Type, func(Value) T, error) {
	if same, ok := any(Value.Untyped).(func(Value) T); ok {
		return typeAt(C.NR_INDEX_NODE), same, nil
	}
	layout, wrap := viewOf[T]()
	if wrap == nil {
		return nil, nil, newError(ErrType, "%v is neither noderef.Value nor a generated view", typeOf[T]())
	}
	of, err := layout.Type()
	return of, wrap, err
}

// An edge is a field that may hold an object.
type edge struct {
	offset  uint32
	boxed   bool // It is a cell, not a word.
	ignored bool
}

// On the walk's stack, this marks a node whose children are done.
const leaving = 1

// Walk is [Walk] for the instances of t. It visits what the library's own walk would, in that order.
func (t *Type) Walk(root any, visit func(node Value) error, flags ...WalkFlags) error {
	start, err := ValueOf(root)
	if err != nil || start.kind != C.NR_OBJECT {
		return err
	}
	defer runtime.KeepAlive(start.hold)
	preOrder, skipIgnored := combine(flags)&PreOrder != 0, combine(flags)&SkipIgnored != 0
	var seen addressSet
	for stack := append(make([]address, 0, 64), start.bits); len(stack) > 0; {
		object := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		var objectType *Type
		if object&leaving == 0 {
			// An object with one reference has one parent, so it need not be remembered.
			if atomic.LoadUint32(countOf(object)) > 1 && !seen.add(object) {
				continue
			}
			objectType = typeAt(typeIndex(object))
			wanted := objectType.c.ancestors[t.c.depth] == t.c
			if !wanted || !preOrder {
				if wanted {
					stack = append(stack, object|leaving)
				}
				stack = pushChildren(stack, object, objectType, skipIgnored)
				continue
			}
		}
		switch err := visit(Value{cell: cell{C.NR_OBJECT, object &^ leaving}, hold: start.hold}); {
		case err == nil && preOrder:
			stack = pushChildren(stack, object, objectType, skipIgnored)
		case err == nil || errors.Is(err, SkipChildren):
		case errors.Is(err, StopWalk):
			return nil
		default:
			return err
		}
	}
	return nil
}

func pushObject(stack []address, c cell) []address {
	if c.kind == C.NR_OBJECT {
		return append(stack, c.bits)
	}
	return stack
}

// pushChildren pushes the last child first.
func pushChildren(stack []address, object address, t *Type, skipIgnored bool) []address {
	switch t.c.index {
	case C.NR_INDEX_ARRAY:
		array := at[C.nr_array](object)
		if array.storage == C.NR_STORE_OBJECTS || array.storage == C.NR_STORE_ANYS {
			for i := int(array.size) - 1; i >= 0; i-- {
				stack = pushObject(stack, arrayItem(object, i))
			}
		}
	case C.NR_INDEX_MAP:
		cells := mapCells(object)
		for i := len(cells) - 1; i >= 0; i-- {
			stack = pushObject(stack, cells[i])
		}
	}
	for _, e := range t.edges {
		switch place := object + address(e.offset); {
		case e.ignored && skipIgnored:
		case e.boxed:
			stack = pushObject(stack, *at[cell](place))
		case *at[address](place) != 0:
			stack = append(stack, *at[address](place))
		}
	}
	return stack
}

// An addressSet has a bit for every 8 bytes of the pages that it has met. Nodes that are made
// together lie together, so this touches far less memory than a map of addresses.
type addressSet struct {
	pages  map[address]*pageBits
	recent [64]struct {
		page address
		bits *pageBits
	}
}

const setPageSize = 1 << 15

type pageBits [setPageSize / 8 / 64]uint64

// add tells whether the address is new.
func (s *addressSet) add(object address) bool {
	page := object / setPageSize
	recent := &s.recent[page%address(len(s.recent))]
	if recent.page != page {
		if s.pages == nil {
			s.pages = map[address]*pageBits{}
		}
		if recent.page, recent.bits = page, s.pages[page]; recent.bits == nil {
			recent.bits = new(pageBits)
			s.pages[page] = recent.bits
		}
	}
	word, bit := &recent.bits[object%setPageSize/8/64], uint64(1)<<(object/8%64)
	isNew := *word&bit == 0
	*word |= bit
	return isNew
}
