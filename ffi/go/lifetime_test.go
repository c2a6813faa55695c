package noderef_test

import (
	"errors"
	"runtime"
	"strings"
	"sync"
	"testing"

	"noderef"
	"noderef/internal/sample"
)

// noLeak runs the body once beforehand, since first uses may fill the library's caches.
func noLeak(t *testing.T, times int, body func(i int)) {
	t.Helper()
	body(0)
	before := noderef.LiveObjects()
	for i := 0; i < times; i++ {
		body(i)
	}
	want(t, noderef.LiveObjects(), before)
	runtime.KeepAlive(body)
}

func TestNothingLeaks(t *testing.T) {
	var kept noderef.Value
	callbacks := []noderef.Function{
		must(noderef.NewFunction(func(v noderef.Value) { kept = v })),
		must(noderef.NewFunction(func(noderef.Value) {})),
		must(noderef.NewFunction(func(v noderef.Value) noderef.Value { return v })),
		must(noderef.NewFunction(func(v noderef.Value) (any, error) { return v, errors.New("no") })),
	}
	noLeak(t, 20_000, func(i int) {
		node := must(noderef.Make("sample.Value", noderef.Fields{"value": []any{"a long text", []int{i}}}))
		_, err := callbacks[i%len(callbacks)].Call([]any{node})
		want(t, err != nil, i%len(callbacks) == 3)
		_, err = noderef.Make("sample.Int", noderef.Fields{"value": []any{node}})
		want(t, err != nil, true)
	})
	want(t, kept.Len(), 1)
}

func TestClosuresAndBatchesAreFreed(t *testing.T) {
	noLeak(t, 20, func(int) {
		captured := integer(1000)
		must(sample.NewValue(func() any { return captured }).Build())
		_, _ = noderef.Rewrite(sum(5), func(sample.Add) (any, error) { panic(captured) })
		var abandoned, failing noderef.Batch
		for i := 0; i < 1000; i++ {
			abandoned.Array(abandoned.Value(captured))
			failing.Make("sample.Kinds", noderef.Fields{"groups": 900 - i})
		}
		wantError(t, errorOf(failing.Build(noderef.Ref{})), noderef.ErrValue, "groups")
	})
}

// A node's first parent takes the batch's reference to it. Any node may still be used again.
func TestBatchKeepsEveryRefValid(t *testing.T) {
	unique := must(noderef.Declare(noderef.TypeDecl{
		Key: "test.Unique", Flags: noderef.Uniqued, Fields: []noderef.FieldDecl{{Name: "of", Spec: "Node"}},
	}))
	intType, addType := must(noderef.FindType("sample.Int")), must(noderef.FindType("sample.Add"))
	noLeak(t, 3, func(int) {
		var batch noderef.Batch
		var leaves []noderef.Ref
		for i := 0; i < 3000; i++ {
			leaf := batch.Node(intType, batch.Int(int64(i%2)))
			if leaves = append(leaves, leaf); i%3 == 0 {
				batch.Node(addType, leaf, leaf)
			} else {
				batch.Node(unique, leaf)
			}
		}
		want(t, must(total(must(batch.Build(batch.Array(leaves...))))), 1500)

		leaf := batch.Node(intType, batch.Int(7))
		batch.Node(addType, leaf, leaf)
		wantEqual(t, must(batch.Build(leaf)), integer(7))

		leaf = batch.Node(intType, batch.Int(7))
		batch.Node(addType, leaf, batch.Value("not an expression"))
		wantError(t, errorOf(batch.Build(leaf)), noderef.ErrType, "right")
	})
}

func churn() {
	noderef.LiveObjects()
	sum(50_000)
}

func TestChildrenOutliveTheirParent(t *testing.T) {
	graph := sum(50_000)
	child := must(noderef.Get[sample.Int](graph, ".left.right"))
	check(graph.Close())
	check(graph.Close())
	churn()
	want(t, child.Value(), 49_999)
	wantError(t, errorOf(graph.Root()), noderef.ErrClosed, "closed")
	wantError(t, errorOf(noderef.Dumps([]any{graph})), noderef.ErrClosed, "closed")
}

func TestDetachLetsTheRestGo(t *testing.T) {
	before := noderef.LiveObjects()
	child := must(noderef.Get[noderef.Value](sum(1000), ".right")).Detach()
	want(t, noderef.LiveObjects(), before+1)
	wantEqual(t, child, integer(1000))
}

func TestCloseFreesAtOnce(t *testing.T) {
	before := noderef.LiveObjects()
	graph := sum(50_000)
	want(t, must(total(graph)), 50_000*50_001/2)
	check(graph.Close())
	want(t, noderef.UncollectedObjects(), before)
}

func TestLargeValuesStartCollections(t *testing.T) {
	before := noderef.LiveObjects()
	data, dtype := make([]byte, 4<<20), must(noderef.ParseDType("uint8"))
	for i := 0; i < 60; i++ {
		must(noderef.NewTensor(dtype, []int64{int64(len(data))}, data))
		if alive := noderef.UncollectedObjects() - before; alive > 30 {
			t.Fatalf("%d tensors await the collector", alive)
		}
	}
}

func TestCollectDuringASlowCall(t *testing.T) {
	slow := must(noderef.NewFunction(func(root noderef.Value) (int64, error) {
		churn()
		return total(root)
	}))
	wantEqual(t, must(slow.Call(sum(100))), 5050)

	var rebuilt []sample.Add
	must(noderef.Rewrite(sum(3), func(n sample.Expr) (any, error) {
		noderef.LiveObjects()
		if sum, ok := noderef.Match[sample.Add](n); ok {
			rebuilt = append(rebuilt, sum)
		}
		return integer(1000), nil
	}))
	churn()
	want(t, must(total(rebuilt)), 6000)
}

func TestCloseRacesWithUse(t *testing.T) {
	for round := 0; round < 5; round++ {
		graph := noderef.NewGraph(must(sum(2000).Root()))
		var group sync.WaitGroup
		for worker := 0; worker < 8; worker++ {
			group.Add(1)
			go func(closes bool) {
				defer group.Done()
				for i := 0; i < 5; i++ {
					if result, err := total(graph); err != noderef.ErrClosed {
						want(t, result, 2000*2001/2)
					}
					if text, err := noderef.Dumps(graph); err != noderef.ErrClosed {
						want(t, strings.Contains(text, "2000"), true)
					}
					if closes {
						check(graph.Close())
					}
				}
			}(worker%4 == 3)
		}
		group.Wait()
	}
}
