package schema

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gamehost/gamehost/internal/suggest"
)

type strictness uint8

const (
	clampRange  strictness = iota // a write to a property
	refuseRange                   // a declared default
	refuseAll                     // an RPC argument, where infinity is refused too
)

// Coerce returns a copy of v as this type holds it. A number is clamped to the Range;
// anything else that does not fit is an error.
func (t *Type) Coerce(v Value) (Value, error) { return t.convert(v, clampRange) }

// Check is Coerce for an RPC argument: a number that is out of range or infinite is an error.
func (t *Type) Check(v Value) (Value, error) { return t.convert(v, refuseAll) }

func (t *Type) convert(v Value, mode strictness) (Value, error) {
	switch t.Kind {
	case KindInt, KindFloat:
		if v.isNumber() {
			return t.convertNumber(v, mode)
		}
	case KindString:
		if v.kind == KindString {
			if s := v.Text(); len(s) > t.Limit() && (len(s) > t.Limit()*utf8.UTFMax || utf8.RuneCountInString(s) > t.Limit()) {
				return Value{}, fmt.Errorf("the text is longer than its MaxLength of %d", t.Limit())
			}
			if t.Accept != nil {
				if err := t.Accept(v.Text()); err != nil {
					return Value{}, err
				}
			}
			return v, nil
		}
	case KindEnum:
		if v.kind == KindString && slices.Contains(t.Values, v.Text()) {
			return v, nil
		}
		return Value{}, fmt.Errorf("expected one of %s, got %s%s",
			strings.Join(t.Values, ", "), v, suggest.Hint(v.Text(), t.Values))
	case KindRef:
		return t.convertRef(v)
	case KindStruct, KindList, KindMap:
		if c := v.Collection(); c != nil {
			return t.convertCollection(c, mode)
		}
	default:
		if v.kind == t.Kind {
			if !v.Vector().IsFinite() {
				return Value{}, fmt.Errorf("expected finite numbers, got %s", v)
			}
			return v, nil
		}
	}
	if hint := constructors[t.Kind]; hint != "" && v.kind.IsCollection() {
		return Value{}, fmt.Errorf("expected %s, got %s; write %s", expectations[t.Kind], v, hint)
	}
	return Value{}, fmt.Errorf("expected %s, got %s", expectations[t.Kind], v)
}

var constructors = map[Kind]string{KindVector: "Vector(x, y, z)", KindRotator: "Rotator(pitch, yaw, roll)"}

var expectations = map[Kind]string{
	KindBool: "true or false", KindInt: "a whole number", KindFloat: "a number", KindString: "a string",
	KindVector: "a Vector", KindRotator: "a Rotator", KindStruct: "a table", KindList: "a list", KindMap: "a table",
}

func (t *Type) convertNumber(v Value, mode strictness) (Value, error) {
	n := t.clamp(v.x)
	switch {
	case math.IsNaN(v.x):
		return Value{}, errors.New("expected a number, got NaN (was something divided by zero?)")
	case t.Kind == KindInt && v.x != math.Trunc(v.x):
		return Value{}, fmt.Errorf("expected a whole number, got %s; round it with math.floor", v)
	case n != v.x && (mode == refuseRange || mode == refuseAll):
		return Value{}, fmt.Errorf("expected a number from %g to %g, got %s", t.Range.Min, t.Range.Max, v)
	case t.Kind == KindInt && math.Abs(n) > MaxInt, mode == refuseAll && math.IsInf(n, 0):
		return Value{}, fmt.Errorf("the number %s is too large", v)
	case n == 0:
		n = 0 // negative zero would print differently from a client's copy
	}
	return Value{kind: t.Kind, x: n}, nil
}

func (t *Type) convertRef(v Value) (Value, error) {
	switch {
	case v.IsNil():
		return Ref(nil), nil
	case v.kind != KindRef:
		return Value{}, fmt.Errorf("expected an actor, a component or nil, got %s", v)
	case t.Target != nil && !t.Target.Admits(v.Ref()):
		return Value{}, fmt.Errorf("expected a %s, got %s", t.Target.Name(), v)
	}
	return v, nil
}

func (t *Type) convertCollection(from *Collection, mode strictness) (Value, error) {
	if t.Kind == KindStruct {
		return t.convertStruct(from, mode)
	}
	if from.Len() > t.Limit() {
		return Value{}, t.errFull()
	}
	if t.Kind == KindList && from.kind != KindList && from.Len() > 0 {
		return Value{}, errors.New("expected a list, got a table with named keys or with gaps")
	}
	to := &Collection{kind: t.Kind, typ: t, items: sequenceOf(make([]Value, from.Len()))}
	if t.Kind == KindMap {
		to.keys = sequenceOf(make([]Value, from.Len()))
	}
	for i := range from.Len() {
		var err error
		if t.Kind == KindMap {
			if *to.keys.at(i), err = t.Key.Check(from.KeyAt(i)); err != nil {
				return Value{}, fmt.Errorf("in a key: %w", err)
			}
		}
		if *to.items.at(i), err = t.Of.convert(from.At(i), mode); err != nil {
			return Value{}, fmt.Errorf("at [%s]: %w", from.KeyAt(i), err)
		}
	}
	return to.Value(), nil
}

// convertStruct gives a field that the source leaves out its own default.
func (t *Type) convertStruct(from *Collection, mode strictness) (Value, error) {
	to := &Collection{kind: KindStruct, typ: t, items: sequenceOf(make([]Value, len(t.Fields)))}
	for i := range from.Len() {
		key := from.KeyAt(i)
		at, found := t.field(key.Text())
		if !found {
			return Value{}, t.errNoField(key)
		}
		var err error
		if *to.items.at(at), err = t.Fields[at].Type.convert(from.At(i), mode); err != nil {
			return Value{}, fmt.Errorf("in field %s: %w", key.Text(), err)
		}
	}
	for i, field := range t.Fields {
		if to.At(i).kind == KindNil {
			*to.items.at(i) = field.Type.New()
		}
	}
	return to.Value(), nil
}

func (t *Type) errNoField(key Value) error {
	names := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		names[i] = field.Name
	}
	return fmt.Errorf("the struct has no field %s%s", key, suggest.Hint(key.Text(), names))
}

func (t *Type) errFull() error {
	return fmt.Errorf("the %s would be longer than its MaxLength of %d", t.Kind, t.Limit())
}
