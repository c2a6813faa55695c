package noderef_test

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"noderef"
	"noderef/internal/sample"
)

const conformanceDir = "../../tests/conformance/"

func TestMain(m *testing.M) {
	if schema := os.Getenv(driftedSchema); schema != "" {
		os.Exit(driftedClient(schema))
	}
	check(noderef.LoadSchema("testdata/sample.json"))
	check(noderef.LoadSchema(conformanceDir + "schema.json"))
	os.Exit(m.Run())
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func want[T any](t *testing.T, got, wanted T) {
	t.Helper()
	if !reflect.DeepEqual(got, wanted) {
		t.Errorf("got %v, want %v", got, wanted)
	}
}

func wantEqual(t *testing.T, got, wanted any, flags ...noderef.CompareFlags) {
	t.Helper()
	if differences := must(noderef.Diff(got, wanted, 3, flags...)); len(differences) != 0 {
		t.Errorf("differences: %v", differences)
	}
}

func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %q, want kind %q with %q", err, kind, text)
	}
}

func integer(value int64) sample.Int { return must(sample.NewInt(value).Build()) }

func add(left, right sample.ExprLike) sample.Add { return must(sample.NewAdd(left, right).Build()) }

// sum builds ((0 + 1) + 2) + ... with that many additions.
func sum(count int) *noderef.Graph {
	intType, addType := must(noderef.FindType("sample.Int")), must(noderef.FindType("sample.Add"))
	var batch noderef.Batch
	total := batch.Node(intType, batch.Int(0))
	for i := 1; i <= count; i++ {
		total = batch.Node(addType, total, batch.Node(intType, batch.Int(int64(i))))
	}
	return must(batch.Build(total))
}

func total(root any) (result int64, err error) {
	err = noderef.Walk(root, func(n sample.Int) error {
		result += n.Value()
		return nil
	})
	return result, err
}
