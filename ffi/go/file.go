package noderef

// #include "bridge.h"
import "C"

import "os"

// LoadFlags change how a file is read.
type LoadFlags uint32

// KeepUnknown loads types that are not registered as stand-ins, instead of failing.
const KeepUnknown LoadFlags = C.NR_KEEP_UNKNOWN

// Load reads a file of any known format.
func Load(path string, flags ...LoadFlags) (*Graph, error) {
	var root C.nr_any
	err := withName(path, func(path *C.char) *C.nr_error {
		return C.nr_load(path, C.uint32_t(combine(flags)), &root)
	})
	if err != nil {
		return nil, err
	}
	size := largeGraph // A pipe does not tell.
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		size = int(info.Size())
	}
	return loaded(root, size), nil
}

// Loads reads text of any known format.
func Loads(text string, flags ...LoadFlags) (*Graph, error) {
	var root C.nr_any
	err := takeError(C.nr_loads(textData(text), C.size_t(len(text)), C.uint32_t(combine(flags)), &root))
	if err != nil {
		return nil, err
	}
	return loaded(root, len(text)), nil
}

func loaded(root C.nr_any, size int) *Graph {
	paceBytes(size)
	return newGraph(adoptGraph(cellOf(root)), size)
}

// Save writes a value in graph form. After any failure the old file is whole.
func Save(data any, path string) error { return SaveAs(data, path, "graph") }

// SaveAs is [Save] in one of the [Formats], such as "tree".
func SaveAs(data any, path, format string) error {
	if err := checkName(path + format); err != nil {
		return err
	}
	return withValue(data, func(value Value) *C.nr_error {
		return C.nr_save(value.c(), textData(format+"\x00"), textData(path+"\x00"))
	})
}

// Dumps returns the text of a value in graph form.
func Dumps(data any) (string, error) { return DumpsAs(data, "graph") }

// DumpsAs is [Dumps] in one of the [Formats], such as "tree".
func DumpsAs(data any, format string) (string, error) {
	if err := checkName(format); err != nil {
		return "", err
	}
	return render(data, func(value Value, out *C.nr_string) *C.nr_error {
		return C.nr_dumps(value.c(), textData(format+"\x00"), out)
	})
}

// Formats returns the names of the formats that can be written, sorted.
func Formats() ([]string, error) {
	return takeNames(func(out **C.nr_array) *C.nr_error { return C.nr_format_names(out) })
}

// LoadSchema registers the types of a schema file, or of a graph file's table, all or nothing.
func LoadSchema(path string) error {
	return withName(path, func(path *C.char) *C.nr_error { return C.nr_schema_load(path) })
}

// LoadsSchema is [LoadSchema] for text, such as an embedded file. Messages call it origin.
func LoadsSchema(text, origin string) error {
	return withName(origin, func(origin *C.char) *C.nr_error {
		return C.nr_schema_loads(textData(text), C.size_t(len(text)), origin)
	})
}

// DumpsSchema returns a schema of these types and of those that they need.
func DumpsSchema(types ...*Type) (string, error) {
	list := make([]address, len(types))
	for i, t := range types {
		list[i] = addressOf(t.c)
	}
	var text C.nr_string
	err := takeError(C.nr_schema_dumps(first[*C.nr_type](list), C.size_t(len(list)), &text))
	if err != nil {
		return "", err
	}
	return takeText(text), nil
}
