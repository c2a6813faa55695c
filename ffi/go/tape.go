package noderef

// #include "bridge.h"
import "C"

import (
	"sort"
	"sync"
	"unicode/utf8"
)

// A tape records steps for one cgo call to run: see bridge.h. Operands wait on a stack until their
// step is finished, since each may need steps of its own first.
type tape struct {
	cells []cell
	text  []byte
	stack []cell
	room  []cell  // For the slots.
	holds []*hold // What the cells borrow.
	steps int
	batch uint32 // Whose refs it accepts, or zero.
	err   error  // The first failure. Later pushes do no harm, but the tape must not run.
}

const (
	cellSize      = C.sizeof_nr_any
	largestReused = 1 << 16 // In bytes. Larger tapes are not kept for reuse.
)

var tapes = sync.Pool{New: func() any { return new(tape) }}

func newTape() *tape { return tapes.Get().(*tape) }

func (t *tape) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *tape) size() int { return len(t.cells)*cellSize + len(t.text) }

// rewind forgets the steps that have run, but not their slots.
func (t *tape) rewind() {
	for i := range t.holds {
		t.holds[i] = nil
	}
	t.cells, t.text, t.stack, t.holds = t.cells[:0], t.text[:0], t.stack[:0], t.holds[:0]
}

// run recycles the tape, and returns the one operand on its stack as an owned cell.
func (t *tape) run() (cell, error) {
	var result C.nrgo_result
	err := t.err
	if err == nil {
		if t.stack[0].kind != C.NRGO_SLOT {
			t.finishStep(C.NRGO_COPY, 0, 0)
		}
		if t.steps > len(t.room) {
			t.room = make([]cell, t.steps)
		}
		t.text = append(t.text, 0)
		result = C.nrgo_evaluate(first[C.nr_any](t.cells), C.size_t(len(t.cells)),
			first[C.char](t.text), first[C.nr_any](t.room))
		err = takeError(result.error)
	}
	size := t.size()
	t.rewind()
	if t.steps, t.err = 0, nil; size <= largestReused {
		tapes.Put(t)
	}
	paceBytes(size)
	return cellOf(result.value), err
}

func (t *tape) evaluate(own func(cell) Value) (Value, error) {
	result, err := t.run()
	return own(result), err
}

// startStep writes the first cell of a step, and returns the operand that stands for its value.
func (t *tape) startStep(operation, argument uint64, count int) cell {
	t.cells = append(t.cells, cell{operation | uint64(count)<<8, argument})
	t.steps++
	return cell{C.NRGO_SLOT, uint64(t.steps - 1)}
}

// finishStep replaces the operands from base up with the step that takes them.
func (t *tape) finishStep(operation, argument uint64, base int) {
	slot := t.startStep(operation, argument, len(t.stack)-base)
	t.cells = append(t.cells, t.stack[base:]...)
	t.stack = append(t.stack[:base], slot)
}

func (t *tape) pushCell(c cell) { t.stack = append(t.stack, c) }

func (t *tape) pushValue(v Value) {
	if last := len(t.holds) - 1; v.hold != nil && (last < 0 || t.holds[last] != v.hold) {
		t.holds = append(t.holds, v.hold)
	}
	t.pushCell(v.cell)
}

// pushText makes a step of the text from offset on.
func (t *tape) pushText(operation uint64, offset int) {
	t.pushCell(intCell(int64(len(t.text) - offset)))
	t.finishStep(operation, uint64(offset), len(t.stack)-1)
}

func (t *tape) pushString(text string) {
	if len(text) <= C.NR_INLINE_STRING_SIZE && utf8.ValidString(text) {
		word := uint64(len(text))<<1 | 1
		for i := 0; i < len(text); i++ {
			word |= uint64(text[i]) << (8 * (i + 1))
		}
		t.pushCell(cell{C.NR_STRING, word})
		return
	}
	t.text = append(t.text, text...)
	t.pushText(C.NRGO_STRING, len(t.text)-len(text))
}

// addName returns the offset of a NUL-terminated copy.
func (t *tape) addName(name string) uint64 {
	t.fail(checkName(name))
	offset := len(t.text)
	t.text = append(append(t.text, name...), 0)
	return uint64(offset)
}

// pushFields sorts the names, so that of two mistakes the same one is always reported.
func (t *tape) pushFields(fields Fields) {
	names := make([]string, 0, len(fields))
	for name := range fields {
		names = append(names, name)
	}
	sort.Strings(names)
	for _, name := range names {
		t.pushCell(uintCell(t.addName(name)))
		sound := t.err == nil
		t.push(fields[name], 0)
		if err, ok := t.err.(*Error); ok && sound {
			t.err = &Error{err.Kind, "field '" + name + "': " + err.Message, "." + name, err}
		}
	}
}

func (t *tape) make(key string, fields Fields) {
	base := len(t.stack)
	t.pushFields(fields)
	t.finishStep(C.NRGO_MAKE, t.addName(key), base)
}
