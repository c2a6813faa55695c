package noderef_test

import (
	"math"
	"os"
	"path/filepath"
	"sort"
	"strings"
	"testing"

	"noderef"
	"noderef/internal/sample"
)

func roundTrip[T any](t *testing.T, data T) {
	t.Helper()
	want(t, must(noderef.As[T](data)), data)
}

func TestGoDataRoundTrips(t *testing.T) {
	type name string
	roundTrip(t, true)
	roundTrip(t, int8(-128))
	roundTrip(t, uint64(math.MaxUint64))
	roundTrip(t, float32(0.25))
	roundTrip(t, []name{"", "1234567", "12345678", "a\x00é"})
	roundTrip(t, []byte{0, 255})
	roundTrip(t, [][]float64{{1.5}, {}})
	roundTrip(t, map[string][]int{"b": {1}, "a": {}})
	roundTrip(t, []noderef.Pair[bool, string]{{Key: true, Value: "x"}, {Key: false, Value: "y"}})
	roundTrip(t, []noderef.Optional[int]{noderef.Some(0), {}})
	roundTrip(t, must(noderef.ParseDType("int8x4")))
	roundTrip(t, noderef.Device{Type: 2, Index: 3})
	roundTrip(t, noderef.Pointer(24))
}

func TestGoMapsAreSorted(t *testing.T) {
	entries := must(noderef.As[[]noderef.Pair[int, bool]](map[int]bool{3: true, -1: true, 20: true}))
	want(t, []int{entries[0].Key, entries[1].Key, entries[2].Key}, []int{-1, 3, 20})
}

func TestBadGoDataIsRefused(t *testing.T) {
	loop := []any{nil, nil}
	loop[0], loop[1] = loop, loop
	wantError(t, errorOf(noderef.ValueOf(loop)), noderef.ErrValue, "contains itself")
	wantError(t, errorOf(noderef.ValueOf("\xff")), noderef.ErrValue, "UTF-8")
	wantError(t, errorOf(noderef.ValueOf(map[any]int{})), noderef.ErrType, "Pair")
	wantError(t, errorOf(noderef.Make("sample.Value", noderef.Fields{"value": make(chan int)})),
		noderef.ErrType, "field 'value': a Go chan int")
	wantError(t, errorOf(noderef.Make("sample.Int\x00x", nil)), noderef.ErrValue, "NUL")
	wantError(t, errorOf(noderef.As[[][]int8]([][]int{{}, {1, 128}})), noderef.ErrOverflow, "[1][1]: 128")
	wantError(t, errorOf(noderef.As[int](true)), noderef.ErrType, "expected int, got bool")
	wantError(t, errorOf(noderef.Replace(1, nil)), noderef.ErrType, "expected node")
}

func TestErrorsHaveKindAndPath(t *testing.T) {
	_, err := noderef.Make("conf.Conv", noderef.Fields{"strides": []int{1, 0}})
	wantError(t, err, noderef.ErrValue, "strides")
	want(t, err.(*noderef.Error).Path, ".strides[1]")
	wantError(t, errorOf(integer(1).Untyped().Field("valu")), noderef.ErrType, "'value'")
	wantError(t, errorOf(noderef.FindType("sample.Ad")), noderef.ErrKey, "sample.Add")
}

func TestContainers(t *testing.T) {
	table := must(noderef.ValueOf(map[string]any{"items": []any{1, "two", nil}}))
	items := must(table.Lookup("items"))
	want(t, items.Len(), 3)
	want(t, must(items.Item(1)).Kind(), noderef.KindString)
	want(t, must(noderef.Get[string](table, `["items"][1]`)), "two")
	wantError(t, errorOf(items.Item(3)), noderef.ErrIndex, "3 items")
	wantError(t, errorOf(table.Lookup("other")), noderef.ErrKey, "other")
	wantError(t, errorOf(table.Item(0)), noderef.ErrType, "expected array")
}

func TestTensors(t *testing.T) {
	dtype := must(noderef.ParseDType("float32"))
	tensor := must(noderef.NewTensor(dtype, []int64{1, 2}, []float32{1, 2}))
	want(t, tensor.Shape(), []int64{1, 2})
	want(t, must(noderef.TensorData[float32](tensor)), []float32{1, 2})
	want(t, len(must(noderef.TensorData[byte](tensor))), 8)
	wantError(t, errorOf(noderef.TensorData[int32](tensor)), noderef.ErrType, "float32")
	wantError(t, errorOf(noderef.NewTensor(dtype, []int64{3}, []float32{1})), noderef.ErrValue, "")
	want(t, must(noderef.TensorData[float32](must(noderef.NewTensor(dtype, []int64{0}, []byte{})))),
		[]float32{})
}

func TestTypesAreListed(t *testing.T) {
	keys := must(noderef.TypeKeys())
	want(t, keys[sort.SearchStrings(keys, "conf.Conv")], "conf.Conv")
	fields := must(noderef.FindType("conf.Conv")).Fields()
	want(t, fields[0].Spec, "Array<i64>")
	wantEqual(t, []any{fields[0].Default, fields[0].Min, fields[2].Choices},
		[]any{[]int{1, 1}, 1, []string{"NCHW", "NHWC"}})
	let := must(noderef.FindType("sample.Let"))
	want(t, let.Fields()[0].Required, true)
	want(t, let.Fields()[0].Flags, noderef.Binds)
	want(t, let.Parent().Flags(), noderef.Abstract)
	want(t, let.Parent().Doc(), "An expression.")
	want(t, strings.Contains(must(noderef.DumpsSchema(let)), `"sample.Var"`), true)
}

func TestFilesInEveryFormat(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a café.json")
	node := add(integer(1), integer(2))
	for _, format := range []string{"graph", "tree"} {
		check(noderef.SaveAs(node, path, format))
		wantEqual(t, must(noderef.Load(path)), node)
		want(t, string(must(os.ReadFile(path))), must(noderef.DumpsAs(node, format)))
	}
	unsavable := must(sample.NewValue([]any{func() {}}).Build())
	if err := noderef.Save(unsavable, path); err == nil || err.(*noderef.Error).Path != ".value[0]" {
		t.Errorf("got %#v", err)
	}
	wantEqual(t, must(noderef.Load(path)), node)
	wantError(t, errorOf(noderef.Load(path+"x")), noderef.ErrIO, "café")
	wantError(t, errorOf(noderef.Loads("")), noderef.ErrFormat, "")
}

func TestDiffNamesThePlace(t *testing.T) {
	one := integer(1)
	differences := must(noderef.Diff(add(one, integer(2)), add(one, integer(3)), 5))
	want(t, len(differences), 1)
	want(t, differences[0].Path, ".right.value")
	wantEqual(t, []any{differences[0].Left, differences[0].Right}, []int{2, 3})
}
