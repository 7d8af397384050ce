package schema

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Limits on what may be declared and stored.
const (
	// DefaultMaxLength bounds a String (in characters), a List or a Map that sets no MaxLength.
	DefaultMaxLength = 65535
	// MaxDepth bounds how deep collections nest.
	MaxDepth = 8
	// MaxInt is the largest size of an Int: past it, a Lua number is no longer exact.
	MaxInt = 1 << 53
)

// Type says which values a property, an RPC argument or an element may hold.
// It must not change once it is in use.
type Type struct {
	Kind Kind
	// Default is the starting value. When nil: false, zero, empty, or an Enum's first value.
	Default Value
	// Range bounds an Int or a Float.
	Range *Range
	// MaxLength bounds a String, a List or a Map.
	MaxLength int
	// Accept, if not nil, says what is wrong with the text of a String.
	Accept func(text string) error
	// Asset marks a String as the name of a file under assets/, so that `gamehost check` looks for the file.
	Asset AssetKind
	// Precision is the step to which a Float, a Vector or a Rotator is rounded for sending. Zero is exact.
	Precision float64
	// Values are the names of an Enum.
	Values []string
	// Target narrows what a Ref may point at.
	Target Target
	// Fields are those of a Struct, in alphabetical order.
	Fields []Field
	// Key is the type of a Map's keys: Int, String or Enum.
	Key *Type
	// Of is the type of the elements of a List or a Map.
	Of *Type
}

// AssetKind says what kind of file under assets/ a String names. The zero value is none.
type AssetKind uint8

// The kinds of asset. A sprite is an image, or a sheet that Aseprite exported.
const (
	ImageAsset AssetKind = iota + 1
	SpriteAsset
	SoundAsset
	FontAsset
)

// Range is an interval that includes its ends, either of which may be infinite.
type Range struct{ Min, Max float64 }

// Field is one member of a Struct.
type Field struct {
	Name string
	Type *Type
}

// Target narrows a Ref. A class is one.
type Target interface {
	Admits(Referent) bool
	Name() string
}

// Validate reports the first thing wrong with the declaration.
func (t *Type) Validate() error { return t.validate(0) }

func (t *Type) validate(depth int) error {
	if t == nil || t.Kind == KindNil || t.Kind > KindMap {
		return errors.New("it has no type")
	}
	if depth > MaxDepth {
		return fmt.Errorf("it nests more than %d collections deep", MaxDepth)
	}
	if err := t.validateOptions(); err != nil {
		return err
	}
	if err := t.validateParts(depth); err != nil {
		return err
	}
	if t.Default.kind != KindNil {
		if _, err := t.convert(t.Default, refuseRange); err != nil {
			return fmt.Errorf("its Default does not fit: %w", err)
		}
	}
	return nil
}

func (t *Type) validateOptions() error {
	switch k := t.Kind; {
	case t.Range != nil && k != KindInt && k != KindFloat:
		return fmt.Errorf("a %s takes no Min or Max", k)
	case t.Range != nil && (t.Range.Min > t.Range.Max || math.IsNaN(t.Range.Max-t.Range.Min)):
		return fmt.Errorf("its Min (%g) is not below its Max (%g)", t.Range.Min, t.Range.Max)
	case t.Range != nil && k == KindInt && (t.Range.Min != math.Trunc(t.Range.Min) || t.Range.Max != math.Trunc(t.Range.Max)):
		return errors.New("the Min and Max of an Int must be whole numbers")
	case t.MaxLength != 0 && k != KindString && k != KindList && k != KindMap:
		return fmt.Errorf("a %s takes no MaxLength", k)
	case t.MaxLength < 0:
		return errors.New("its MaxLength is negative")
	case t.Precision != 0 && k != KindFloat && k != KindVector && k != KindRotator:
		return fmt.Errorf("a %s takes no Precision", k)
	case t.Precision < 0 || t.Precision-t.Precision != 0:
		return errors.New("its Precision must be a step above zero, such as 0.01")
	}
	return nil
}

func (t *Type) validateParts(depth int) error {
	switch t.Kind {
	case KindEnum:
		if len(t.Values) == 0 {
			return errors.New(`an Enum needs its values, as in Type.Enum{ "Red", "Blue" }`)
		}
		for i, name := range t.Values {
			if slices.Index(t.Values, name) != i {
				return fmt.Errorf("the Enum has %q twice", name)
			}
		}
	case KindStruct:
		if len(t.Fields) == 0 {
			return errors.New("a Struct needs Fields")
		}
		for i, field := range t.Fields {
			if i > 0 && t.Fields[i-1].Name >= field.Name {
				return errors.New("the fields of a Struct must be distinct and in alphabetical order")
			}
			if err := field.Type.validate(depth + 1); err != nil {
				return fmt.Errorf("field %s: %w", field.Name, err)
			}
		}
	case KindList, KindMap:
		if t.Of == nil {
			return fmt.Errorf("a %s needs Of, the type of its elements", t.Kind)
		}
		if t.Kind == KindMap {
			if t.Key == nil || t.Key.Kind != KindInt && t.Key.Kind != KindString && t.Key.Kind != KindEnum {
				return errors.New("a Map needs a Key that is an Int, a String or an Enum")
			}
			if err := t.Key.validate(depth + 1); err != nil {
				return fmt.Errorf("its Key: %w", err)
			}
		}
		return t.Of.validate(depth + 1)
	}
	return nil
}

// New returns a fresh copy of the type's starting value.
func (t *Type) New() Value {
	if t.Default.kind != KindNil {
		if v, err := t.Coerce(t.Default); err == nil {
			return v
		}
	}
	switch t.Kind {
	case KindInt, KindFloat:
		return Value{kind: t.Kind, x: t.clamp(0)}
	case KindString:
		return String("")
	case KindEnum:
		return String(t.Values[0])
	case KindStruct, KindList, KindMap:
		c := &Collection{kind: t.Kind, typ: t}
		for _, field := range t.Fields {
			c.items.insert(c.Len(), field.Type.New())
		}
		return c.Value()
	default:
		return Value{kind: t.Kind}
	}
}

// Limit returns the most characters or elements that a value may have.
func (t *Type) Limit() int {
	if t.MaxLength == 0 {
		return DefaultMaxLength
	}
	return t.MaxLength
}

// String gives the structure of the type, as in "List<Struct{Rank: Int}>".
func (t *Type) String() string {
	switch t.Kind {
	case KindList:
		return "List<" + t.Of.String() + ">"
	case KindMap:
		return "Map<" + t.Key.String() + ", " + t.Of.String() + ">"
	case KindStruct:
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = field.Name + ": " + field.Type.String()
		}
		return "Struct{" + strings.Join(fields, ", ") + "}"
	default:
		return t.Kind.String()
	}
}

func (t *Type) clamp(n float64) float64 {
	if t.Range == nil {
		return n
	}
	return max(t.Range.Min, min(t.Range.Max, n))
}

func (t *Type) field(name string) (int, bool) {
	return slices.BinarySearchFunc(t.Fields, name, func(f Field, name string) int { return strings.Compare(f.Name, name) })
}
