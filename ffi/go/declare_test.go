package noderef_test

import (
	"errors"
	"strings"
	"testing"

	"noderef"
)

// The first Verify stays registered when the tests run again.
var backwards = errors.New("the range runs backwards")

func TestDeclaredTypesAreChecked(t *testing.T) {
	decl := noderef.TypeDecl{
		Key: "test.Range",
		Fields: []noderef.FieldDecl{
			{Name: "begin", Spec: "i32", Default: 0, Min: 0},
			{Name: "end", Spec: "i32"},
			{Name: "unit", Spec: "str?", Default: noderef.None, Choices: []any{"m", "s"}},
			{Name: "tags", Spec: "Array<str>", Default: []string{}, MaxSize: 1},
		},
		Verify: func(n noderef.Value) error {
			if must(noderef.Get[int](n, "end")) < must(noderef.Get[int](n, "begin")) {
				return backwards
			}
			return nil
		},
		Coerce: func(end noderef.Value) (any, error) { return noderef.Make("test.Range", noderef.Fields{"end": end}) },
	}
	want(t, must(noderef.Declare(decl)) == must(noderef.Declare(decl)), true)
	node := must(noderef.Make("test.Range", noderef.Fields{"end": 4}))
	for field, value := range map[string]any{"begin": -1, "unit": "kg", "tags": []string{"a", "b"}} {
		wantError(t, errorOf(noderef.Replace(node, noderef.Fields{field: value})), noderef.ErrValue, field)
	}
	if err := errorOf(noderef.Replace(node, noderef.Fields{"begin": 5})); !errors.Is(err, backwards) {
		t.Errorf("got %v", err)
	}

	must(noderef.Declare(noderef.TypeDecl{Key: "test.Loop", Fields: []noderef.FieldDecl{{Name: "over", Spec: "test.Range"}}}))
	wantEqual(t, must(must(noderef.Make("test.Loop", noderef.Fields{"over": 4})).Field("over")), node)

	decl.Fields[1].Spec = "i64"
	wantError(t, errorOf(noderef.Declare(decl)), noderef.ErrConflict, "end")
}

// oldFile returns a file of a type that no longer exists in that form.
func oldFile(key string, fields []noderef.FieldDecl, values noderef.Fields) string {
	must(noderef.Declare(noderef.TypeDecl{Key: "writer." + key, Fields: fields}))
	return strings.ReplaceAll(must(noderef.Dumps(must(noderef.Make("writer."+key, values)))), "writer.", "test.")
}

func TestOldFilesLoad(t *testing.T) {
	renamed := oldFile("Pool", []noderef.FieldDecl{{Name: "step", Spec: "i32"}, {Name: "note", Spec: "str"}},
		noderef.Fields{"step": 3, "note": "x"})
	must(noderef.Declare(noderef.TypeDecl{
		Key: "test.Pooling", Was: "test.Pool", Retired: []string{"note"},
		Fields: []noderef.FieldDecl{{Name: "stride", Was: "step", Spec: "i64", Default: 1}},
	}))
	want(t, must(noderef.Get[int](must(noderef.Loads(renamed)), "stride")), 3)

	retyped := oldFile("Pad", []noderef.FieldDecl{{Name: "width", Spec: "i32"}}, noderef.Fields{"width": 2})
	unknown := strings.ReplaceAll(retyped, "test.Pad", "test.Unknown")
	want(t, must(must(noderef.Loads(unknown, noderef.KeepUnknown)).Root()).Type().Flags(), noderef.StandIn)
	must(noderef.Declare(noderef.TypeDecl{
		Key: "test.Pad", Fields: []noderef.FieldDecl{{Name: "width", Spec: "Array<i32>"}},
		Upgrade: func(old noderef.Value) (any, error) {
			width := must(old.Field("width"))
			return noderef.Make("test.Pad", noderef.Fields{"width": []any{width, width}})
		},
	}))
	want(t, must(noderef.Get[[]int](must(noderef.Loads(retyped)), "width")), []int{2, 2})
}
