package noderef

// #include "bridge.h"
import "C"

import (
	"runtime"
	"sync/atomic"
	"time"
)

// The collector sees a hold as 16 bytes, however large its graph is, and left alone might never
// run. So the binding estimates what the library has allocated, and starts a collection when that
// has grown by the size of Go's heap, which is what a collection costs.
const (
	leastAllowance = 32 << 20
	bytesPerObject = 64
)

var pacer = struct {
	bytes       int64 // Allocated since the last collection, as text, items and tensor data.
	fewestAlive int64 // The lowest count of objects since then.
	allowance   int64
	collecting  int32
}{allowance: leastAllowance}

func objectsAlive() int64 { return int64(C.nr_live_objects()) }

// paceBytes accounts for an allocation of known size.
func paceBytes(size int) {
	if atomic.AddInt64(&pacer.bytes, int64(size)) > atomic.LoadInt64(&pacer.allowance) {
		collectForPace()
	}
}

// adoptGraph takes over the result of an operation that may have allocated any amount.
func adoptGraph(c cell) Value {
	value := adopt(c)
	if value.hold == nil {
		return value
	}
	alive := objectsAlive()
	grown := alive - atomic.LoadInt64(&pacer.fewestAlive)
	if grown < 0 {
		atomic.StoreInt64(&pacer.fewestAlive, alive)
	}
	if grown*bytesPerObject > atomic.LoadInt64(&pacer.allowance) {
		collectForPace()
	}
	paceBytes(value.shallowSize())
	return value
}

func (v Value) shallowSize() (size int) {
	switch v.Kind() {
	case KindString, KindBytes:
		size = len(contents(v.bits))
	case KindArray, KindMap:
		size = v.Len() * C.sizeof_nr_any
	case KindTensor:
		size = int(at[C.nr_tensor](v.bits).byte_size)
	}
	runtime.KeepAlive(v.hold)
	return size
}

func collectForPace() {
	if !atomic.CompareAndSwapInt32(&pacer.collecting, 0, 1) {
		return
	}
	defer atomic.StoreInt32(&pacer.collecting, 0)
	collect()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	atomic.StoreInt64(&pacer.allowance, leastAllowance+int64(stats.HeapAlloc))
	atomic.StoreInt64(&pacer.bytes, 0)
	atomic.StoreInt64(&pacer.fewestAlive, objectsAlive())
}

// collect runs the collector and waits for its finalizers. They run in no set order within a
// cycle, so it waits for one of the following cycle too. It gives up after a while, since the
// caller may itself be a finalizer.
func collect() {
	timeout := time.NewTimer(2 * time.Second)
	defer timeout.Stop()
	for cycle := 0; cycle < 2; cycle++ {
		done := make(chan struct{})
		runtime.SetFinalizer(new(hold), func(*hold) { close(done) })
		runtime.GC()
		select {
		case <-done:
		case <-timeout.C:
			return
		}
	}
}

// LiveObjects frees what is no longer reachable, and returns how many of the library's objects are
// left in the process. It is meant for tests of leaks.
func LiveObjects() int {
	// Freeing a function lets go of what its closure holds, for the next round.
	for before := int64(-1); ; {
		collect()
		alive := objectsAlive()
		if before >= 0 && alive >= before {
			return int(alive)
		}
		before = alive
	}
}
