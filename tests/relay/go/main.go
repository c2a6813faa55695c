// The relay's Go step: IN OUT appends a node with axis 4, and prints the result's hash.
package main

import (
	"fmt"
	"log"
	"os"

	"noderef"
	"noderef/ir"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	nodes := must(noderef.As[[]ir.SoftmaxAttrs](must(noderef.Load(os.Args[1]))))
	nodes = append(nodes, must(ir.NewSoftmaxAttrs().Axis(4).Build()))
	if err := noderef.Save(nodes, os.Args[2]); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%016x\n", must(noderef.Hash(nodes)))
}
