package noderef

// #include "bridge.h"
import "C"

import (
	"fmt"
	"reflect"
	"runtime/cgo"
)

// A FunctionDecl describes a Go func for other languages.
type FunctionDecl struct {
	Body any
	Doc  string
	// Params names the func's parameters, and may give them defaults and bounds. An empty Spec
	// follows from the Go type. Without Params, they are called arg0, arg1 and so on.
	Params []FieldDecl
}

// NewFunction wraps a Go func, or a [FunctionDecl]. Its parameters may be of any type that [As]
// gives, and it may return a result that [ValueOf] takes, an error, or both. A panic becomes an
// error. It may be called on any thread.
//
// The collector cannot see through the library, so a func that captures a value that holds the
// func is never freed.
func NewFunction(body any) (Function, error) { return newFunction("", body) }

func newFunction(name string, body any) (Function, error) {
	if _, ok := body.(Valuer); ok {
		return As[Function](body)
	}
	decl, ok := body.(FunctionDecl)
	if !ok {
		decl.Body = body
	}
	c, err := newClosure(decl.Body)
	if err != nil {
		return Function{}, err
	}
	params, err := c.params(decl.Params)
	if err != nil {
		return Function{}, err
	}
	var a arena
	defer a.free()
	desc := C.nr_function_desc{
		size:        C.sizeof_nr_function_desc,
		name:        a.textOrNull(name),
		doc:         a.text(decl.Doc),
		params:      a.fields(params),
		param_count: C.size_t(len(params)),
		result:      a.text(c.resultSpec()),
		flags:       C.NR_FUNCTION_BLOCKING,
	}
	if c.body.Type().IsVariadic() {
		desc.flags |= C.NR_FUNCTION_VARIADIC
	}
	if a.err != nil {
		return Function{}, a.err
	}
	var function *C.nr_function
	err = takeError(C.nrgo_function_make(desc, C.uintptr_t(cgo.NewHandle(c)), &function))
	if err != nil {
		return Function{}, err
	}
	return Function{adopt(objectCell(function))}, nil
}

type closure struct {
	body             reflect.Value
	fixed            int // The parameters before a variadic one.
	returns, mayFail bool
}

func newClosure(body any) (*closure, error) {
	c := &closure{body: reflect.ValueOf(body)}
	if c.body.Kind() != reflect.Func || c.body.IsNil() {
		return nil, newError(ErrType, "expected a Go func that is not nil, got %T", body)
	}
	t := c.body.Type()
	if c.fixed = t.NumIn(); t.IsVariadic() {
		c.fixed--
	}
	results := t.NumOut()
	if c.mayFail = results > 0 && t.Out(results-1) == typeOf[error](); c.mayFail {
		results--
	}
	if c.returns = results == 1; results > 1 {
		return nil, newError(ErrType, "a %v has more than a result and an error", t)
	}
	return c, nil
}

func (c *closure) params(declared []FieldDecl) ([]FieldDecl, error) {
	if declared != nil && len(declared) != c.fixed {
		return nil, newError(ErrType, "%d parameters are declared for a %v", len(declared), c.body.Type())
	}
	params := make([]FieldDecl, c.fixed)
	copy(params, declared)
	for i := range params {
		if params[i].Name == "" {
			params[i].Name = fmt.Sprint("arg", i)
		}
		if params[i].Spec == "" {
			params[i].Spec = specOf(c.body.Type().In(i), 0)
		}
	}
	return params, nil
}

func (c *closure) resultSpec() string {
	if !c.returns {
		return "none"
	}
	return specOf(c.body.Type().Out(0), 0)
}

var specsOfTypes = map[reflect.Type]string{
	typeOf[DType](): "dtype", typeOf[Device](): "device", typeOf[Pointer](): "pointer",
	typeOf[Tensor](): "Tensor", typeOf[Function](): "Function", typeOf[[]byte](): "Bytes",
}

// specOf lets the library check and convert an argument as it would for any other language.
func specOf(t reflect.Type, depth int) string {
	if spec, ok := specsOfTypes[t]; ok {
		return spec
	}
	if layout := layoutOf(t); layout != nil {
		return layout.decl.Key
	}
	switch zero, kind := reflect.Zero(t), t.Kind(); {
	case depth == C.NR_MAX_SPEC_DEPTH-1:
		return "any"
	case kind == reflect.Bool:
		return "bool"
	case kind == reflect.String:
		return "str"
	case zero.CanInt():
		return fmt.Sprint("i", t.Bits())
	case zero.CanUint():
		return fmt.Sprint("u", t.Bits())
	case zero.CanFloat():
		return fmt.Sprint("f", t.Bits())
	case kind == reflect.Map:
		return "Map<" + specOf(t.Key(), depth+1) + "," + specOf(t.Elem(), depth+1) + ">"
	case kind == reflect.Slice && !isPair(t.Elem()):
		return "Array<" + specOf(t.Elem(), depth+1) + ">"
	}
	return "any"
}

// call takes borrowed arguments. The func may keep them, so each gets a reference of its own.
func (c *closure) call(args []cell) (result any, err error) {
	t := c.body.Type()
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		if i < c.fixed {
			in[i] = reflect.New(t.In(i)).Elem()
		} else {
			in[i] = reflect.New(t.In(c.fixed).Elem()).Elem()
		}
		if err := decode(share(arg), in[i], 0); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i, err)
		}
	}
	out := c.body.Call(in)
	if c.returns {
		result = out[0].Interface()
	}
	if c.mayFail {
		err, _ = out[len(out)-1].Interface().(error)
	}
	return result, err
}
