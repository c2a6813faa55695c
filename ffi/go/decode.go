package noderef

import (
	"fmt"
	"reflect"
	"strings"
)

// As converts a value to T, which is a typed view or any Go type that [ValueOf] takes, other than
// a func or an array. Where T is an interface, the result holds a [Value].
//
// For a typed view, it first checks the generated package against the loaded library, once, and
// fails with [ErrConflict] and the field's name if they disagree.
func As[T any](data any) (result T, err error) {
	value, err := ValueOf(data)
	if err != nil {
		return result, err
	}
	if layout, wrap := viewOf[T](); wrap != nil {
		if err := layout.require(value); err != nil {
			return result, err
		}
		return wrap(value), nil
	}
	decoded := new(T)
	if err := decode(value, reflect.ValueOf(decoded).Elem(), 0); err != nil {
		return result, err
	}
	return *decoded, nil
}

// A decoder is a type that fills itself from a value.
type decoder interface{ decode(Value) error }

func (o *Optional[T]) decode(v Value) (err error) {
	if o.present = !v.IsNone(); o.present {
		o.value, err = As[T](v)
	}
	return err
}

func (v *Value) decode(from Value) error {
	*v = from
	return nil
}

func (t *Tensor) decode(v Value) error {
	t.value = v
	return v.expect(KindTensor)
}

func (f *Function) decode(v Value) error {
	f.value = v
	return v.expect(KindFunction)
}

func (d *DType) decode(v Value) error {
	*d = Unpack[DType](v)
	return v.expect(KindDType)
}

func (d *Device) decode(v Value) error {
	*d = Unpack[Device](v)
	return v.expect(KindDevice)
}

func (p *Pointer) decode(v Value) error {
	*p = Unpack[Pointer](v)
	return v.expect(KindPointer)
}

func (v Value) expect(kind Kind) error {
	if v.Kind() != kind {
		return v.mismatch(kind)
	}
	return nil
}

// decode fills out, which is addressable.
func decode(v Value, out reflect.Value, depth int) error {
	if depth > maxNesting {
		return newError(ErrValue, "the value is nested more than %d deep", maxNesting)
	}
	if target, ok := out.Addr().Interface().(decoder); ok {
		return target.decode(v)
	}
	if layout := layoutOf(out.Type()); layout != nil {
		if err := layout.require(v); err != nil {
			return err
		}
		out.Set(reflect.ValueOf(layout.wrap).Call([]reflect.Value{reflect.ValueOf(v)})[0])
		return nil
	}
	switch kind := out.Kind(); {
	case kind == reflect.Interface && typeOf[Value]().Implements(out.Type()):
		out.Set(reflect.ValueOf(v))
		return nil
	case kind == reflect.Bool:
		out.SetBool(v.bits == 1)
		return v.expect(KindBool)
	case out.CanInt() || out.CanUint():
		return decodeInteger(v, out)
	case out.CanFloat():
		return decodeFloat(v, out)
	case kind == reflect.String:
		out.SetString(UnpackText[string](v))
		return v.expect(KindString)
	case kind == reflect.Slice && out.Type().Elem() == typeOf[byte]():
		out.SetBytes(UnpackBytes(v))
		return v.expect(KindBytes)
	case kind == reflect.Map || kind == reflect.Slice && isPair(out.Type().Elem()):
		return decodeEntries(v, out, depth+1)
	case kind == reflect.Slice:
		return decodeItems(v, out, depth+1)
	}
	return newError(ErrType, "a value cannot be converted to a Go %v", out.Type())
}

func decodeInteger(v Value, out reflect.Value) error {
	if signed, ok := v.Int(); ok && out.CanInt() && !out.OverflowInt(signed) {
		out.SetInt(signed)
	} else if unsigned, ok := v.Uint(); ok && out.CanUint() && !out.OverflowUint(unsigned) {
		out.SetUint(unsigned)
	} else if v.Kind() == KindInt {
		return newError(ErrOverflow, "%v does not fit a Go %v", v, out.Type())
	}
	return v.expect(KindInt)
}

func decodeFloat(v Value, out reflect.Value) error {
	number, ok := v.Float()
	if !ok {
		return v.mismatch(KindFloat)
	}
	if out.OverflowFloat(number) {
		return newError(ErrOverflow, "%v does not fit a Go %v", v, out.Type())
	}
	out.SetFloat(number)
	return nil
}

// within adds a step to the front of an error's path.
func within(err error, step string) error {
	inner, ok := err.(*Error)
	if !ok {
		return err
	}
	cause := strings.TrimPrefix(inner.Message, inner.Path+": ")
	return &Error{Kind: inner.Kind, Message: step + inner.Path + ": " + cause, Path: step + inner.Path}
}

func decodeItems(v Value, out reflect.Value, depth int) error {
	out.Set(reflect.MakeSlice(out.Type(), v.Len(), v.Len()))
	for i, item := range v.Items() {
		if err := decode(item, out.Index(i), depth); err != nil {
			return within(err, fmt.Sprintf("[%d]", i))
		}
	}
	return v.expect(KindArray)
}

// decodeEntries fills a map or a slice of pairs.
func decodeEntries(v Value, out reflect.Value, depth int) error {
	isMap := out.Kind() == reflect.Map
	if !isMap {
		out.Set(reflect.MakeSlice(out.Type(), v.Len(), v.Len()))
	} else if out.Type().Key().Kind() != reflect.Interface {
		out.Set(reflect.MakeMapWithSize(out.Type(), v.Len()))
	} else {
		return newError(ErrType, "values cannot be the keys of a Go map: use a slice of noderef.Pair")
	}
	for i, entry := range v.Entries() {
		var key, value reflect.Value
		if isMap {
			key, value = reflect.New(out.Type().Key()).Elem(), reflect.New(out.Type().Elem()).Elem()
		} else {
			key, value = out.Index(i).Field(0), out.Index(i).Field(1)
		}
		if err := decode(entry.Key, key, depth); err != nil {
			return within(err, fmt.Sprintf("[@%d]", i))
		}
		if err := decode(entry.Value, value, depth); err != nil {
			return within(err, fmt.Sprintf("[#%d]", i))
		}
		if isMap {
			out.SetMapIndex(key, value)
		}
	}
	return v.expect(KindMap)
}
