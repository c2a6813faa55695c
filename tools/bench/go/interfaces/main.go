// The Go column of the table of interfaces. See tools/bench/interfaces/interfaces.py.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"sort"
	"time"

	"noderef"
	"noderef/ir"
)

const (
	rounds = 15
	calls  = 2000
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func measure(row string, calls int, body func()) {
	samples := make([]int, rounds)
	for round := range samples {
		start := time.Now()
		for i := 0; i < calls; i++ {
			body()
		}
		samples[round] = int(time.Since(start))
	}
	sort.Ints(samples)
	fmt.Printf("%s\t%d\n", row, samples[rounds/2])
}

func main() {
	const key = "relay.attrs.Conv2DAttrs"
	conv := must(noderef.Make(key, noderef.Fields{"groups": 4}))
	attribute := must(noderef.Make("ops.Int64Attribute", noderef.Fields{"value": 7}))
	defer runtime.KeepAlive(attribute)
	sharding := must(noderef.FindFunction("relax.distributed.Sharding"))
	build := must(noderef.FindFunction("ops.Builder.build"))
	builder := must(noderef.Call("ops.Builder"))
	measure("construct", calls, func() { must(noderef.Make(key, noderef.Fields{"groups": 4})) })
	measure("read", calls, func() { must(conv.Field("groups")) })
	measure("replace", calls, func() { must(noderef.Replace(conv, noderef.Fields{"groups": 2})) })
	measure("call", calls, func() { must(sharding.Call(1)) })
	measure("uniquing", calls, func() { must(noderef.Make("ops.Int64Attribute", noderef.Fields{"value": 7})) })
	measure("builder", calls, func() { must(build.Call(builder, "demo.op")) })

	graph, twin := must(noderef.Load("graph.json")), must(noderef.Load("graph.json"))
	changed := must(noderef.Load("changed.json"))
	var fresh []*noderef.Graph
	for len(fresh) < rounds {
		fresh = append(fresh, must(noderef.Load("graph.json")))
	}
	measure("walk", 1, func() { must(0, noderef.Walk(graph, func(noderef.Value) error { return nil })) })
	measure("rewrite", 1, func() { must(noderef.Rewrite(graph, func(ir.IntImm) (any, error) { return 1, nil })) })
	measure("diff", 1, func() { must(noderef.Diff(graph, changed, 100)) })
	measure("equal", 1, func() { must(noderef.Equal(graph, twin)) })
	measure("hash", 1, func() {
		must(noderef.Hash(fresh[0]))
		fresh = fresh[1:]
	})
	measure("print", 1, func() { must(noderef.Print(graph)) })
	for _, format := range []string{"graph", "tree", "tvm-ffi", "paddle", "tvm"} {
		content, err := os.ReadFile(format + ".json")
		if err != nil {
			continue
		}
		text := string(content)
		measure("load "+format, 1, func() { must(noderef.Loads(text)) })
		value := must(noderef.Loads(text))
		if format != "tvm" {
			measure("save "+format, 1, func() { must(noderef.DumpsAs(value, format)) })
		}
	}
}
