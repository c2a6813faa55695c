package ir_test

import (
	"errors"
	"testing"

	"noderef"
	"noderef/ir"
)

func TestFunctionWrappers(t *testing.T) {
	scale := must(ir.NewRelayVar("scale").Build())
	int8Type := must(noderef.ParseDType("int8"))
	item := must(ir.CallTensorAffineType(scale, scale, int8Type, noderef.Fields{"axis": 2}))
	tuple := must(ir.CallTupleAffineType([]ir.TensorAffineType{item}))
	if axis := tuple.Types().At(0).Axis(); axis != 2 {
		t.Errorf("the axis is %d", axis)
	}
	if _, err := ir.CallTupleAffineType([]ir.TensorAffineType{{}}); !errors.Is(err, noderef.ErrType) {
		t.Errorf("got %v", err)
	}
}
