package noderef_test

import (
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"noderef"
)

func TestConformance(t *testing.T) {
	files := must(filepath.Glob(conformanceDir + "cases/*.txt"))
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for _, file := range files {
		for _, text := range strings.Split("\n"+string(must(os.ReadFile(file))), "\ncase ")[1:] {
			lines := strings.Split(text, "\n")
			t.Run(lines[0], func(t *testing.T) { runCase(t, lines[1:]) })
		}
	}
}

func runCase(t *testing.T, lines []string) {
	m := machine{t: t, names: map[string]any{}}
	var failure error
	for _, line := range lines {
		word, rest, _ := strings.Cut(line, " ")
		switch {
		case line == "" || line[0] == '#':
		case word == "error":
			kind, text, _ := strings.Cut(rest, " ")
			if err, ok := failure.(*noderef.Error); !ok || err.Kind.Error() != kind {
				t.Fatalf("got %#v, want an error of kind %s", failure, kind)
			}
			want(t, strings.Contains(failure.Error(), text), true)
			return
		case failure != nil:
			t.Fatal(failure)
		case !m.verify(word, rest):
			var value any
			value, failure = m.evaluate(word, rest)
			m.stack = append(m.stack, value)
		}
	}
	if failure != nil {
		t.Fatal(failure)
	}
}

// The stack holds plain Go data where it can, so that the cases go through the conversions.
type machine struct {
	t     *testing.T
	stack []any
	names map[string]any
}

func (m *machine) take(count int) []any {
	values := append([]any{}, m.stack[len(m.stack)-count:]...)
	m.stack = m.stack[:len(m.stack)-count]
	return values
}

func (m *machine) pop() any { return m.take(1)[0] }

func (m *machine) fields(names []string) noderef.Fields {
	fields := noderef.Fields{}
	for i, value := range m.take(len(names)) {
		fields[names[i]] = value
	}
	return fields
}

func (m *machine) evaluate(word, rest string) (any, error) {
	words := strings.Fields(rest)
	switch word {
	case "none":
		return nil, nil
	case "true", "false":
		return word == "true", nil
	case "int":
		return strconv.ParseInt(rest, 10, 64)
	case "uint":
		return strconv.ParseUint(rest, 10, 64)
	case "float":
		if rest == "nan" {
			return math.NaN(), nil
		}
		return strconv.ParseFloat(rest, 64)
	case "str":
		return url.PathUnescape(rest)
	case "bytes":
		return []byte(must(url.PathUnescape(rest))), nil
	case "dtype":
		return noderef.ParseDType(rest)
	case "device":
		return noderef.ParseDevice(rest)
	case "tensor":
		var shape []int64
		for _, extent := range words[1:] {
			shape = append(shape, must(strconv.ParseInt(extent, 10, 64)))
		}
		return noderef.NewTensor(must(noderef.ParseDType(words[0])), shape, m.pop().([]byte))
	case "array":
		return m.take(must(strconv.Atoi(rest))), nil
	case "map":
		var entries []noderef.Pair[any, any]
		for flat := m.take(2 * must(strconv.Atoi(rest))); len(flat) > 0; flat = flat[2:] {
			entries = append(entries, noderef.Pair[any, any]{Key: flat[0], Value: flat[1]})
		}
		return noderef.ValueOf(entries)
	case "make":
		return noderef.Make(words[0], m.fields(words[1:]))
	case "replace":
		fields := m.fields(words)
		return noderef.Replace(m.pop(), fields)
	case "get":
		return must(noderef.ValueOf(m.pop())).Field(rest)
	case "reload":
		text, err := noderef.Dumps(m.pop())
		if err != nil {
			return nil, err
		}
		return noderef.Loads(text)
	case "use":
		return m.names[rest], nil
	}
	panic("unknown word " + word)
}

var compareFlags = map[string]noderef.CompareFlags{
	"map_free_vars": noderef.MapFreeVars, "same_sharing": noderef.SameSharing, "exact": noderef.Exact,
}

// verify runs the lines that push nothing, and tells whether this is one.
func (m *machine) verify(word, rest string) bool {
	switch word {
	case "let":
		m.names[rest] = must(noderef.ValueOf(m.pop()))
	case "hash":
		want(m.t, fmt.Sprintf("%016x", must(noderef.Hash(m.stack[len(m.stack)-1]))), rest)
	case "json":
		text := must(noderef.Dumps(m.stack[len(m.stack)-1]))
		want(m.t, text, string(must(os.ReadFile(conformanceDir+"json/"+rest))))
	case "equal", "unequal":
		var flags noderef.CompareFlags
		for _, name := range strings.Fields(rest) {
			flags |= compareFlags[name]
		}
		right, left := m.pop(), m.pop()
		want(m.t, must(noderef.Equal(left, right, flags)), word == "equal")
		if word == "equal" {
			want(m.t, must(noderef.Hash(left, flags)), must(noderef.Hash(right, flags)))
		}
	case "same":
		want(m.t, must(noderef.ValueOf(m.pop())).ID(), must(noderef.ValueOf(m.pop())).ID())
	default:
		return false
	}
	return true
}
