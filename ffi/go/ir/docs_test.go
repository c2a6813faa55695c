package ir_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"noderef"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func blocks(language string) (all []string) {
	page := string(must(os.ReadFile("../../../docs/go.md")))
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		all = append(all, match[1])
	}
	return all
}

func TestDocsQuoteTheExamples(t *testing.T) {
	examples := strings.ReplaceAll(string(must(os.ReadFile("example_test.go"))), "\n\t", "\n")
	for _, block := range blocks("go")[1:] {
		if !strings.Contains(examples, "() {\n"+block+"}\n") {
			t.Errorf("this is not an example:\n%s", block)
		}
	}
}

func TestANewModuleFollowsTheDocs(t *testing.T) {
	corpus := os.Getenv("NODEREF_CORPUS")
	if corpus == "" {
		t.Skip("NODEREF_CORPUS is not set")
	}
	dir := t.TempDir()
	model := filepath.Join(dir, "relay_resnet18.json")
	check(os.WriteFile(model, must(os.ReadFile(filepath.Join(corpus, "tvm/relay_resnet18.json"))), 0o600))
	check(os.WriteFile(filepath.Join(dir, "main.go"), []byte(blocks("go")[0]), 0o600))
	// The check script gives tests a small stack, which the C compiler should not inherit.
	shell := exec.Command("sh", "-ec", "ulimit -S -s 8192\n"+strings.Join(blocks("sh"), ""))
	shell.Dir, shell.Stderr = dir, os.Stderr
	shell.Env = append(os.Environ(), "NODEREF="+must(filepath.Abs("../../..")), "GOEXPERIMENT=")
	strides := string(must(shell.Output()))

	// The first convolution, and two in each of the three later stages, halve the image.
	if strings.Count(strides, "[2, 2]\n") != 7 || strings.Count(strides, "[1, 1]\n") != 14 {
		t.Errorf("the strides are\n%s", strides)
	}
	changed := must(noderef.Load(filepath.Join(dir, "changed.json")))
	differences := must(noderef.Diff(must(noderef.Load(model)), changed, 10, noderef.FreeVarsByName))
	if len(differences) == 0 {
		t.Error("nothing changed")
	}
	for _, difference := range differences {
		if !strings.Contains(difference.Path, ".strides[") || difference.Right.String() != "3" {
			t.Errorf("unexpected change: %v", difference)
		}
	}
}
