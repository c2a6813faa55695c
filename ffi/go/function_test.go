package noderef_test

import (
	"errors"
	"fmt"
	"io"
	"sort"
	"sync"
	"testing"

	"noderef"
	"noderef/internal/sample"
)

func TestFunctionsConvertTheirArguments(t *testing.T) {
	check(noderef.Override("test.scale", noderef.FunctionDecl{
		Doc:    "Multiplies.",
		Params: []noderef.FieldDecl{{Name: "node"}, {Name: "by", Default: 2, Min: 1}},
		Body:   func(n sample.Int, by float64) float64 { return float64(n.Value()) * by },
	}))
	want(t, must(noderef.CallAs[float64]("test.scale", integer(3))), 6)
	want(t, must(noderef.CallAs[float64]("test.scale", integer(3), noderef.Fields{"by": 3})), 9)
	wantError(t, errorOf(noderef.Call("test.scale", integer(3), 0)), noderef.ErrValue, "by")
	wantError(t, errorOf(noderef.Call("test.scale", "three")), noderef.ErrType, "sample.Int")
	wantError(t, errorOf(noderef.Call("test.scal")), noderef.ErrKey, "test.scale")
	wantError(t, noderef.Register("test.scale", func() {}), noderef.ErrConflict, "test.scale")

	scale := must(noderef.FindFunction("test.scale"))
	want(t, []string{scale.Doc(), scale.Params()[1].Spec}, []string{"Multiplies.", "f64"})
	names := must(noderef.FunctionNames())
	want(t, names[sort.SearchStrings(names, "test.scale")], "test.scale")

	variadic := must(noderef.NewFunction(func(first int8, rest ...string) string { return fmt.Sprint(first, rest) }))
	wantEqual(t, must(variadic.Call(1, "a", "b")), "1 [a b]")
	wantError(t, errorOf(variadic.Call(1, 2)), noderef.ErrType, "argument 1")
	wantError(t, errorOf(variadic.Call(200)), noderef.ErrOverflow, "200")
	wantError(t, errorOf(noderef.NewFunction(3)), noderef.ErrType, "func")
}

func TestMethods(t *testing.T) {
	check(noderef.Override("sample.Expr.total", func(n sample.Expr) (int64, error) { return total(n) }))
	node := add(integer(1), integer(2)).Untyped()
	wantEqual(t, must(node.CallMethod("total")), 3)
	want(t, must(node.Type().Methods()), []string{"total"})
}

func TestErrorsAndPanicsCrossTheLibrary(t *testing.T) {
	var action func() error
	inner := must(noderef.NewFunction(func() error { return action() }))
	outer := must(noderef.NewFunction(func(f noderef.Function) (noderef.Value, error) { return f.Call() }))

	action = func() error { return io.EOF }
	wantError(t, errorOf(outer.Call(inner)), io.EOF, "EOF")
	action = func() error { return fmt.Errorf("%w: a\x00\xff", noderef.ErrIndex) }
	want(t, errorOf(outer.Call(inner)).(*noderef.Error).Kind, noderef.ErrIndex)
	for _, value := range []any{42, nil} {
		action = func() error { panic(value) }
		var cause *noderef.PanicError
		if err := errorOf(outer.Call(inner)); !errors.As(err, &cause) || value != nil && cause.Value != value {
			t.Errorf("got %v", err)
		}
	}
	action = func() error { return (*noderef.Error)(nil) }
	wantError(t, errorOf(outer.Call(inner)), noderef.ErrRuntime, "nil")
	action = func() error { return errorOf(inner.Call()) }
	wantError(t, errorOf(outer.Call(inner)), noderef.ErrRuntime, "nested")
	action = func() error {
		return errorOf(noderef.Rewrite(integer(1), func(sample.Int) (any, error) { return nil, action() }))
	}
	wantError(t, action(), noderef.ErrRuntime, "nested")
	action = func() error { return nil }
	must(outer.Call(inner))
}

func TestGoroutinesSeeTheirOwnErrors(t *testing.T) {
	var group sync.WaitGroup
	leaf := integer(1)
	graphs := make([]*noderef.Graph, 8)
	for worker := range graphs {
		group.Add(1)
		go func(worker int) {
			defer group.Done()
			name := fmt.Sprint("test.Worker", worker)
			own := errors.New(name)
			check(noderef.Override(name, func() error { return own }))
			declared := must(noderef.Declare(noderef.TypeDecl{Key: name}))
			var batch noderef.Batch
			chain := batch.Value(leaf)
			for i := 0; i < 200; i++ {
				wantError(t, errorOf(noderef.Call(name)), own, name)
				chain = batch.Array(batch.Node(declared), chain)
			}
			graphs[worker] = must(batch.Build(chain))
		}(worker)
	}
	group.Wait()
	want(t, len(must(noderef.Collect[noderef.Value](graphs))), 8*200+1)
}
