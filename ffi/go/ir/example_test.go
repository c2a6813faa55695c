package ir_test

import (
	"errors"
	"fmt"

	"noderef"
	"noderef/ir"
)

// docs/go.md quotes these.

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func Example_byName() {
	conv, err := noderef.Make("relay.attrs.Conv2DAttrs", noderef.Fields{"strides": []int{2, 2}})
	check(err)
	grouped, err := noderef.Replace(conv, noderef.Fields{"groups": 4})
	check(err)
	stride, err := noderef.Get[int](grouped, ".strides[0].value")
	check(err)

	_, err = noderef.Replace(conv, noderef.Fields{"groups": 0})
	var failure *noderef.Error
	errors.As(err, &failure)
	fmt.Println(stride, errors.Is(err, noderef.ErrValue), failure.Path)
	// Output: 2 true .groups
}

func Example_views() {
	x, err := ir.NewRelayVar("x").Build()
	check(err)
	pair, err := ir.NewTuple([]ir.RelayExpr{x.AsRelayExpr(), x.AsRelayExpr()}).Build()
	check(err)
	item, err := ir.NewTupleGetItem(pair, 1).Build()
	check(err)

	if tuple, ok := noderef.Match[ir.Tuple](item.TupleValue()); ok {
		fmt.Println(tuple.Fields().Len())
	}
	check(noderef.Walk(item, func(v ir.RelayVar) error {
		fmt.Println(v.Vid().NameHint())
		return nil
	}))
	// Output:
	// 2
	// x
}

func Example_batch() {
	tuple, err := noderef.FindType("relay.Tuple")
	check(err)
	var batch noderef.Batch
	nested := batch.Make("relay.Var", noderef.Fields{"vid": "x"})
	for i := 0; i < 100_000; i++ {
		nested = batch.Node(tuple, batch.Array(nested)) // Fields in declared order.
	}
	graph, err := batch.Build(nested) // Returns the first failure.
	check(err)
	defer graph.Close()

	tuples, err := noderef.Collect[ir.Tuple](graph)
	fmt.Println(len(tuples), err)
	// Output: 100000 <nil>
}

func Example_declare() {
	check(noderef.Register("demo.area", func(width, height int) int { return width * height }))
	area, err := noderef.CallAs[int]("demo.area", 3, 4)
	check(err)

	_, err = noderef.Declare(noderef.TypeDecl{
		Key:     "demo.Tile",
		Was:     "demo.Block",     // The key in older files.
		Retired: []string{"note"}, // A field that they have, and loading drops.
		Fields: []noderef.FieldDecl{
			{Name: "area", Spec: "i32", Min: 1, Was: "size"},
			{Name: "order", Spec: "str", Default: "rows", Choices: []any{"rows", "columns"}},
		},
	})
	check(err)
	tile, err := noderef.Make("demo.Tile", noderef.Fields{"area": area})
	fmt.Println(tile, err)
	// Output: demo.Tile(area=12) <nil>
}
