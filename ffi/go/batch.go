package noderef

// #include "bridge.h"
import "C"

import (
	"runtime"
	"sync/atomic"
)

// A Batch constructs many nodes with few cgo calls, and with no work for the collector per node.
// Every node is checked as in [Make]; the first failure is returned by Build. The zero Batch is
// ready to use. Like a strings.Builder, it is for one goroutine at a time and must not be copied.
type Batch struct {
	state *batchState
}

// A Ref stands for a value of a [Batch], until its Build. The zero Ref is none.
type Ref struct {
	kind, batch uint32 // A scalar belongs to no batch.
	bits        uint64
}

// Default leaves a field out of [Batch.Node], so that it takes its default.
var Default = Ref{kind: C.NR_ABSENT}

// The tape runs whenever it has this many bytes, so that it stays in the cache.
const batchRun = 32 << 10

var lastBatch uint32

type batchState struct {
	tape
	slots *C.nrgo_slots // Apart, since C may not see a struct that has Go pointers.
}

func newBatchState() *batchState {
	s := &batchState{slots: new(C.nrgo_slots)}
	for s.batch == 0 {
		s.batch = atomic.AddUint32(&lastBatch, 1)
	}
	runtime.SetFinalizer(s, (*batchState).abandon)
	return s
}

func (s *batchState) abandon() { C.nrgo_finish(s.slots, cell{}.c()) }

func (s *batchState) flush() {
	if s.err == nil && len(s.cells) != 0 {
		s.text = append(s.text, 0)
		s.err = takeError(C.nrgo_continue(first[C.nr_any](s.cells), C.size_t(len(s.cells)),
			first[C.char](s.text), s.slots, C.size_t(s.steps)))
		paceBytes(s.size())
	}
	s.rewind()
}

func (b *Batch) open() *batchState {
	if b.state == nil {
		b.state = newBatchState()
	}
	return b.state
}

func (s *batchState) refer(slot cell) Ref {
	if s.size() >= batchRun {
		s.flush()
	}
	return Ref{C.NRGO_SLOT, s.batch, slot.bits}
}

var errForeignRef = newError(ErrValue, "a Ref was used outside its batch, or after Build")

func (t *tape) operand(ref Ref) cell {
	if ref.kind == C.NRGO_SLOT && (ref.batch != t.batch || ref.bits >= uint64(t.steps)) {
		t.fail(errForeignRef)
	}
	return cell{uint64(ref.kind), ref.bits}
}

func (b *Batch) step(operation, argument uint64, operands []Ref) Ref {
	s := b.open()
	slot := s.startStep(operation, argument, len(operands))
	cells := s.cells
	for _, ref := range operands {
		cells = append(cells, s.operand(ref))
	}
	s.cells = cells
	return s.refer(slot)
}

// Node adds a node, with its fields in declared order. Those past the end take their defaults.
func (b *Batch) Node(t *Type, fields ...Ref) Ref {
	if t == nil || t.c == nil {
		b.open().fail(newError(ErrType, "Batch.Node needs a type from FindType or Declare"))
		return Ref{}
	}
	return b.step(C.NRGO_NODE, addressOf(t.c), fields)
}

// Array adds an array.
func (b *Batch) Array(items ...Ref) Ref { return b.step(C.NRGO_ARRAY, 0, items) }

// Int refers to an integer, at no cost.
func (b *Batch) Int(value int64) Ref { return Ref{kind: C.NR_INT, bits: uint64(value)} }

// Float refers to a float, at no cost.
func (b *Batch) Float(value float64) Ref { return Ref{kind: C.NR_FLOAT, bits: floatCell(value).bits} }

// Value adds anything that [ValueOf] takes, which may contain refs.
func (b *Batch) Value(data any) Ref {
	return b.record(func(t *tape) { t.push(data, 0) })
}

// Make adds a node by name. The fields may contain refs.
func (b *Batch) Make(key string, fields Fields) Ref {
	return b.record(func(t *tape) { t.make(key, fields) })
}

func (b *Batch) record(push func(*tape)) Ref {
	s := b.open()
	s.stack = s.stack[:0]
	push(&s.tape)
	if operand := s.stack[0]; operand.kind != C.NRGO_SLOT {
		if !operand.counted() {
			return Ref{kind: uint32(operand.kind), bits: operand.bits}
		}
		s.finishStep(C.NRGO_COPY, 0, 0)
	}
	return s.refer(s.stack[0])
}

// Build returns the graph below root, frees the rest, and leaves the batch empty.
func (b *Batch) Build(root Ref) (*Graph, error) {
	s := b.open()
	b.state = nil
	runtime.SetFinalizer(s, nil)
	result := s.operand(root)
	if root == Default {
		s.fail(errMisplacedDefault)
	}
	if s.flush(); s.err != nil {
		s.abandon()
		return nil, s.err
	}
	return newGraph(adopt(cellOf(C.nrgo_finish(s.slots, result.c()))), s.steps*bytesPerObject), nil
}

var errMisplacedDefault = newError(ErrType, "noderef.Default is not a value")
