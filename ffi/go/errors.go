package noderef

// #include "bridge.h"
import "C"

import (
	"errors"
	"fmt"
	"runtime/cgo"
	"strings"
)

// An ErrorKind classifies an [Error]. Test for one with errors.Is.
type ErrorKind uint32

// The kinds are the same in every language.
const (
	ErrRuntime  ErrorKind = C.NR_ERROR_RUNTIME  // A function or callback failed.
	ErrType     ErrorKind = C.NR_ERROR_TYPE     // A wrong kind, or a missing or unknown field.
	ErrValue    ErrorKind = C.NR_ERROR_VALUE    // Refused by a bound, a choice or a verifier.
	ErrOverflow ErrorKind = C.NR_ERROR_OVERFLOW // A number that its type cannot hold.
	ErrKey      ErrorKind = C.NR_ERROR_KEY      // No type, function or map entry has that name.
	ErrIndex    ErrorKind = C.NR_ERROR_INDEX    // No array item has that index.
	ErrFormat   ErrorKind = C.NR_ERROR_FORMAT   // A malformed file.
	ErrIO       ErrorKind = C.NR_ERROR_IO       // A file that cannot be read or written.
	ErrConflict ErrorKind = C.NR_ERROR_CONFLICT // A name that is taken, or layouts that disagree.
	ErrMemory   ErrorKind = C.NR_ERROR_MEMORY   // The library ran out of memory.
)

// Error returns the kind's name, such as "overflow".
func (k ErrorKind) Error() string { return C.GoString(C.nr_error_kind_name(C.nr_error_kind(k))) }

// ErrClosed comes from using a [Graph] after Close.
var ErrClosed error = &Error{Kind: ErrValue, Message: "the graph is closed"}

// An Error is a failure of this package or of the library. A callback may return one to choose the
// kind that other languages see.
type Error struct {
	Kind    ErrorKind
	Message string // The cause and the place.
	Path    string // The place, as for [Value.At], or "".
	cause   error
}

func (e *Error) Error() string { return e.Message }

// Is matches the error's kind.
func (e *Error) Is(target error) bool { return target == e.Kind }

// Unwrap returns the error of the Go callback that failed, if one did.
func (e *Error) Unwrap() error { return e.cause }

// A PanicError is the cause of an [Error] when a callback panicked.
type PanicError struct {
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprintf("panic in a Go callback: %v", e.Value) }

// Unwrap returns the panic's value if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

func newError(kind ErrorKind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// takeError converts and frees an owned error, which may be null.
func takeError(failure *C.nr_error) error {
	if failure == nil {
		return nil
	}
	defer C.nr_error_free(failure)
	err := &Error{
		Kind:    ErrorKind(C.nr_error_kind_of(failure)),
		Message: C.GoString(C.nr_error_message(failure)),
		Path:    C.GoString(C.nr_error_path(failure)),
	}
	if handle := C.nrgo_error_handle(failure); handle != 0 {
		err.cause = cgo.Handle(handle).Value().(error)
		if inner := (*Error)(nil); err.Path == "" && errors.As(err.cause, &inner) && inner != nil {
			err.Path = inner.Path
		}
	}
	return err
}

// giveError makes an owned error that carries err through the library and back.
func giveError(err error) *C.nr_error {
	kind := ErrRuntime
	if inner := (*Error)(nil); errors.As(err, &inner) {
		kind = inner.Kind
	} else {
		errors.As(err, &kind)
	}
	message := strings.ReplaceAll(strings.ToValidUTF8(err.Error(), "\uFFFD"), "\x00", `\0`)
	handle := C.uintptr_t(cgo.NewHandle(err))
	return C.nrgo_error_new(C.nr_error_kind(kind), textData(message+"\x00"), handle)
}
