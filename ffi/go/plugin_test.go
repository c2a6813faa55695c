package noderef_test

import (
	"os"
	"path/filepath"
	"testing"

	"noderef"
)

func TestLoadPlugin(t *testing.T) {
	wantError(t, noderef.LoadPlugin("./missing.so"), noderef.ErrIO, "missing.so")
	build := os.Getenv("NODEREF_BUILD")
	if build == "" {
		t.Skip("NODEREF_BUILD is not set")
	}
	library := must(filepath.Glob(filepath.Join(build, "ir", "libnoderef_ir.*")))[0]
	check(noderef.LoadPlugin(library))
	check(noderef.LoadPlugin(library))
	want(t, must(noderef.Get[int](must(noderef.Make("relay.attrs.SoftmaxAttrs", nil)), "axis")), -1)
}
