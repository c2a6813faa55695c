package noderef_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"noderef"
	"noderef/internal/sample"
)

func TestGettersReadEveryKind(t *testing.T) {
	n := must(sample.NewKinds().Build())
	want(t, fmt.Sprintln(n.Flag(), n.I8(), n.U16(), n.Groups(), n.U64(), n.F32(), n.Dtype(), n.Device()),
		"true -8 16 1 64 0.5 float32 cuda:1\n")
	want(t, n.Color(), sample.ColorDarkGreen)
	want(t, n.Text(), "a text that is not inline")
	want(t, n.Maybe(), noderef.Some[int32](3))
	want(t, n.Label(), noderef.Optional[string]{})

	tensor := must(noderef.NewTensor(n.Dtype(), nil, []float32{7}))
	n = must(n.Edit().Color(sample.ColorRed).Label("x").Child(integer(4)).Data([]byte{1}).
		Tensor(tensor).Hook(must(noderef.NewFunction(func() int { return 5 }))).Octets(0, 255).
		Grid([]noderef.Optional[float32]{{}, noderef.Some[float32](1.5)}).
		Table(noderef.Pair[string, []sample.Expr]{Key: "k", Value: []sample.Expr{integer(6).AsExpr()}}).
		Build())
	want(t, n.Color(), sample.ColorRed)
	want(t, present(n.Label()), "x")
	wantEqual(t, present(n.Child()), integer(4))
	want(t, present(n.Data()), []byte{1})
	wantEqual(t, present(n.Tensor()), tensor)
	wantEqual(t, must(present(n.Hook()).Call()), 5)
	want(t, n.Octets().Slice(), []uint8{0, 255})
	want(t, present(n.Grid()).At(0).Slice(), []noderef.Optional[float32]{{}, noderef.Some[float32](1.5)})
	items, _ := present(n.Table()).Get("k")
	wantEqual(t, items.At(0), integer(6))
	want(t, present(n.Table()).Entries()[0].Key, "k")

	for _, field := range n.Untyped().Type().Fields() {
		wantEqual(t, must(n.Untyped().Field(field.Name)), must(n.Untyped().At(field.Name)))
	}
}

func present[T any](optional noderef.Optional[T]) T {
	value, ok := optional.Get()
	if !ok {
		panic("none")
	}
	return value
}

func TestZeroIsNotLeftOut(t *testing.T) {
	n := must(sample.NewKinds().Flag(false).U16(0).Text("").SetField("maybe", nil).Build())
	want(t, []any{n.Flag(), n.U16(), n.Text(), n.Maybe(), n.U64()},
		[]any{false, uint16(0), "", noderef.Optional[int32]{}, uint64(64)})
	wantError(t, errorOf(n.Edit().Groups(0).Build()), noderef.ErrValue, "groups")
	wantError(t, errorOf(sample.NewAdd(nil, sample.Int{}).Build()), noderef.ErrType, "left")
}

func TestAwkwardNames(t *testing.T) {
	n := must(sample.NewFunc(1, 2, 3, 4, 5, 6, 7).Build_(90).Build())
	want(t, fmt.Sprint(n.Lambda(), n.Type(), n.Type_(), n.Self(), n.Func(), n.Class(), n.Noderef(),
		n.String_(), n.Build_(), n.Seek_(), n.X(), n.Größe(), n.X名前()), "1 2 3 4 5 6 7 8 90 10 11 12 13")
	want(t, n.U0928U093EU092E(), "*/ \"\n")
}

func TestCastsAreChecked(t *testing.T) {
	expr := integer(1).AsExpr()
	n, isInt := noderef.Match[sample.Int](expr)
	_, isAdd := noderef.Match[sample.Add](expr)
	want(t, []any{n.Value(), isInt, isAdd}, []any{int64(1), true, false})
	wantError(t, errorOf(noderef.As[sample.Add](expr)), noderef.ErrType, "expected sample.Add, got sample.Int")
	wantError(t, errorOf(noderef.As[[]sample.Add]([]any{nil})), noderef.ErrType, "got none")
	type embedding struct {
		padding int
		sample.Int
	}
	wantError(t, errorOf(noderef.As[embedding](expr)), noderef.ErrType, "embedding")
	wantError(t, errorOf(noderef.As[*sample.Int](expr)), noderef.ErrType, "*sample.Int")
}

func TestZeroViewPanicsInGo(t *testing.T) {
	defer func() { want(t, strings.Contains(fmt.Sprint(recover()), "zero view"), true) }()
	sample.Add{}.Left()
}

// cgoCalls takes the least of several runs, since finalizers make calls too.
func cgoCalls(body func()) int64 {
	noderef.LiveObjects()
	least := int64(-1)
	for run := 0; run < 5; run++ {
		before := runtime.NumCgoCall()
		body()
		if calls := runtime.NumCgoCall() - before; least < 0 || calls < least {
			least = calls
		}
	}
	return least
}

func TestCgoCalls(t *testing.T) {
	graph := sum(100)
	n := must(sample.NewKinds().Build())
	want(t, cgoCalls(func() { _, _, _, _ = n.Groups(), n.Text(), n.Color(), n.Octets().Slice() }), 0)
	want(t, cgoCalls(func() { must(n.Untyped().Field("text")) }), 0)
	want(t, cgoCalls(func() { must(total(graph)) }), 0)
	want(t, cgoCalls(func() {
		must(sample.NewKinds().Text("text that needs an object").Octets(1, 2).Child(integer(1)).Build())
	}), 2)
}

const driftedSchema = "NODEREF_TEST_DRIFTED_SCHEMA"

// driftedClient runs in a process of its own, whose library has other types than sample expects.
func driftedClient(schema string) int {
	check(noderef.LoadsSchema(schema, "drifted"))
	leaf := must(noderef.Make("sample.Int", noderef.Fields{"value": 1}))
	_, collected := noderef.Collect[sample.Int](leaf)
	for _, err := range []error{
		errorOf(noderef.As[sample.Expr](leaf)),
		errorOf(noderef.As[[]sample.Int]([]any{leaf})),
		errorOf(sample.NewInt(1).Build()),
		collected,
	} {
		if !errors.Is(err, noderef.ErrConflict) {
			fmt.Println("not a conflict:", err)
			return 1
		}
	}
	fmt.Println(sample.CheckLayouts())
	return 0
}

func TestLayoutDrift(t *testing.T) {
	schema := string(must(os.ReadFile("testdata/sample.json")))
	for field, edit := range map[string]*strings.Replacer{
		"left":   strings.NewReplacer(`"left"`, `"right"`, `"right"`, `"left"`),
		"extra":  strings.NewReplacer(`{"name": "i8"`, `{"name": "extra", "type": "i8"}, {"name": "i8"`),
		"groups": strings.NewReplacer(`"groups", "type": "i32"`, `"groups", "type": "u32"`),
	} {
		client := exec.Command(os.Args[0])
		client.Env = append(os.Environ(), driftedSchema+"="+edit.Replace(schema), "GORACE=atexit_sleep_ms=0")
		if output, err := client.CombinedOutput(); err != nil || !strings.Contains(string(output), field) {
			t.Errorf("want an error that names %s, got %v: %s", field, err, output)
		}
	}
}
