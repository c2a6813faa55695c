// Times the Go binding beside the C++ one, in one process, and prints a JSON object for each row.
package main

// #cgo pkg-config: noderef
// #cgo CXXFLAGS: -std=c++20 -O2 -DNDEBUG
// #include "peer.h"
import "C"

import (
	"encoding/json"
	"log"
	"os"
	"runtime"
	"sort"
	"strings"
	"time"

	"noderef"
	"noderef/ir"
)

const rounds = 41

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func require(holds bool, what string) {
	if !holds {
		log.Fatal("wrong result: ", what)
	}
}

func report(row, unit string, ours float64, peer, target any) {
	line := map[string]any{
		"section": "Go", "row": row, "unit": unit, "ours": ours, "peer": peer, "peer_name": nil,
		"target": target,
	}
	if peer != nil {
		line["peer_name"] = "our C++"
	}
	must(0, json.NewEncoder(os.Stdout).Encode(line))
}

// samples are nanoseconds per item.
type samples []float64

func (s *samples) time(items int, body func()) {
	start := time.Now()
	body()
	*s = append(*s, float64(time.Since(start))/float64(items))
}

func (s samples) median() float64 {
	sort.Float64s(s)
	return s[len(s)/2]
}

// cgoCalls counts those of one run, once no finalizer is waiting to make its own.
func cgoCalls(body func()) float64 {
	noderef.LiveObjects()
	before := runtime.NumCgoCall()
	body()
	return float64(runtime.NumCgoCall() - before)
}

type treeBuilder struct {
	noderef.Batch
	leaf, add *noderef.Type
}

func (b *treeBuilder) subtree(begin, end int64) noderef.Ref {
	if end-begin == 1 {
		return b.Node(b.leaf, b.Int(begin))
	}
	middle := (begin + end) / 2
	return b.Node(b.add, b.subtree(begin, middle), b.subtree(middle, end))
}

func buildTree(leaves int64) *noderef.Graph {
	b := treeBuilder{leaf: must(noderef.FindType("bench.Int")), add: must(noderef.FindType("bench.Add"))}
	return must(b.Build(b.subtree(0, leaves)))
}

func batch(row string) {
	const leaves, nodes = 50_000, 99_999
	var ours, peer samples
	for round := 0; round < rounds; round++ {
		var tree *noderef.Graph
		ours.time(nodes, func() { tree = buildTree(leaves) })
		hash := must(noderef.Hash(tree))
		tree.Close()
		peer.time(nodes, func() { C.peer_build(leaves) })
		require(hash == uint64(C.peer_hash()), row)
		C.peer_free()
	}
	report(row, "ns", ours.median(), peer.median(), 1.0/3)
}

func walk(row string) {
	const leaves, nodes = 500_000, 999_999
	tree := buildTree(leaves)
	C.peer_build(leaves)
	defer C.peer_free()
	count := func() {
		seen := 0
		must(0, noderef.Walk(tree, func(noderef.Value) error { seen++; return nil }))
		require(seen == nodes, row)
	}
	var ours, peer samples
	for round := 0; round < rounds; round++ {
		ours.time(nodes, count)
		peer.time(nodes, func() { require(C.peer_walk() == nodes, row) })
	}
	report(row, "ns", ours.median(), peer.median(), 1.0/3)
	calls := cgoCalls(count)
	require(calls == 0, "a walk calls C")
	report(row, "cgo calls", calls, nil, nil)
}

// repeat reports an operation that has no peer, and must make a fixed number of cgo calls.
func repeat(row string, times int, calls float64, body func(times int)) {
	var ours samples
	for round := 0; round < rounds; round++ {
		ours.time(times, func() { body(times) })
	}
	report(row, "ns", ours.median(), nil, nil)
	made := cgoCalls(func() { body(1) })
	require(made == calls, row+" makes other cgo calls")
	report(row, "cgo calls", made, nil, nil)
}

func read(row string) {
	conv := must(ir.NewConv2DAttrs().Groups(4).Build())
	repeat(row, 1_000_000, 0, func(times int) {
		sum := 0
		for i := 0; i < times; i++ {
			sum += int(conv.Groups())
		}
		require(sum == 4*times, row)
	})
}

func construct(row string) {
	repeat(row, 10_000, 1, func(times int) {
		for i := 0; i < times; i++ {
			conv := ir.NewConv2DAttrs().Strides(2, 2).Padding(1, 1).KernelSize(3, 3).Channels(64).Groups(4)
			require(must(conv.Build()).Groups() == 4, row)
		}
	})
}

func main() {
	C.peer_register()
	for _, row := range []struct {
		name string
		run  func(string)
	}{
		{"read a typed field", read},
		{"walk a tree, per node", walk},
		{"construct Conv2DAttrs, 5 fields", construct},
		{"build 100,000 nodes in a batch, per node", batch},
	} {
		if len(os.Args) < 2 || strings.Contains(row.name, os.Args[1]) {
			row.run(row.name)
		}
	}
}
