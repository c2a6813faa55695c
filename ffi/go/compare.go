package noderef

// #include "bridge.h"
import "C"

import (
	"fmt"
	"runtime"
)

// CompareFlags change what counts as equal. With none, values are equal up to a renaming of the
// variables that they bind, ignored fields aside.
type CompareFlags uint32

// The flags of a comparison.
const (
	MapFreeVars    CompareFlags = C.NR_MAP_FREE_VARS     // Free variables may be renamed too.
	FreeVarsByName CompareFlags = C.NR_FREE_VARS_BY_NAME // They pair up by name, as between files.
	SameSharing    CompareFlags = C.NR_SAME_SHARING      // Nodes must pair off one to one.
	Exact          CompareFlags = C.NR_EXACT             // Ignored fields count.
)

func withValues(left, right any, call func(left, right C.nr_any) *C.nr_error) error {
	other, err := ValueOf(right)
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(other.hold)
	return withValue(left, func(left Value) *C.nr_error { return call(left.c(), other.c()) })
}

// Equal compares two values by structure.
func Equal(left, right any, flags ...CompareFlags) (bool, error) {
	var equal C.bool
	err := withValues(left, right, func(left, right C.nr_any) *C.nr_error {
		return C.nr_equal(left, right, C.uint32_t(combine(flags)), &equal)
	})
	return bool(equal), err
}

// Hash is the same for values that are equal under the flags. For a closed graph it is the same in
// every process and language.
func Hash(data any, flags ...CompareFlags) (uint64, error) {
	var hash C.uint64_t
	err := withValue(data, func(value Value) *C.nr_error {
		return C.nr_hash(value.c(), C.uint32_t(combine(flags)), &hash)
	})
	return uint64(hash), err
}

// A Difference is one place where two values disagree.
type Difference struct {
	Path        string // In the left value.
	Left, Right Value
	Reason      string
}

func (d Difference) String() string {
	return fmt.Sprintf("%s: %v against %v (%s)", d.Path, d.Left, d.Right, d.Reason)
}

// Diff returns the first differences, up to limit, which is at least one. Equal values have none.
func Diff(left, right any, limit int, flags ...CompareFlags) ([]Difference, error) {
	if limit < 1 {
		return nil, newError(ErrValue, "the limit of a diff must be at least 1, not %d", limit)
	}
	var found *C.nr_array
	err := withValues(left, right, func(left, right C.nr_any) *C.nr_error {
		return C.nr_diff(left, right, C.uint32_t(combine(flags)), C.size_t(limit), &found)
	})
	if err != nil {
		return nil, err
	}
	var differences []Difference
	for _, node := range adopt(objectCell(found)).Items() {
		field := func(name string) Value { return UnsafeField(node, node.Type().byName[name]) }
		differences = append(differences, Difference{
			Path:   UnpackText[string](field("path")),
			Left:   field("left"),
			Right:  field("right"),
			Reason: UnpackText[string](field("reason")),
		})
	}
	return differences, nil
}
