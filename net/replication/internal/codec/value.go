package codec

import (
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Encoder writes values.
type Encoder struct {
	bitio.Writer
	// Locate gives the address of a live object.
	Locate func(schema.Referent) Address
}

// Value writes v, which is of type t. It may be live or detached.
func (e *Encoder) Value(t *schema.Type, v schema.Value) {
	switch t.Kind {
	case schema.KindBool:
		e.Bool(v.Bool())
	case schema.KindInt:
		if width := rangeWidth(t); width > 0 {
			e.Bits(uint64(v.Float()-t.Range.Min), width)
		} else {
			e.Int(int64(v.Float()))
		}
	case schema.KindFloat:
		e.real(v.Float(), t.Precision)
	case schema.KindString:
		e.Text(v.Text())
	case schema.KindVector, schema.KindRotator:
		parts := v.Vector()
		e.real(parts.X, t.Precision)
		e.real(parts.Y, t.Precision)
		e.real(parts.Z, t.Precision)
	case schema.KindEnum:
		e.Small(max(slices.Index(t.Values, v.Text()), 0))
	case schema.KindRef:
		e.address(addressOf(v, e.Locate))
	default:
		e.collection(t, v.Collection())
	}
}

func (e *Encoder) collection(t *schema.Type, c *schema.Collection) {
	if t.Kind != schema.KindStruct {
		e.Small(c.Len())
	}
	for i := range c.Len() {
		if t.Kind == schema.KindMap {
			e.Value(t.Key, c.KeyAt(i))
		}
		e.Value(elementType(t, i), c.At(i))
	}
}

func elementType(t *schema.Type, at int) *schema.Type {
	if t.Kind == schema.KindStruct {
		return t.Fields[at].Type
	}
	return t.Of
}

// rangeWidth is how many bits an Int of a narrow range takes, or 0 for any other.
func rangeWidth(t *schema.Type) int {
	if t.Range == nil || !(t.Range.Max-t.Range.Min < 1<<16) {
		return 0
	}
	return max(1, bits.Len(uint(t.Range.Max-t.Range.Min)))
}

// real writes a count of steps (of 1, with no precision) where that is exact enough, and else all 64 bits.
func (e *Encoder) real(f, precision float64) {
	steps := f
	if precision > 0 {
		steps = math.Round(f / precision)
	}
	whole := steps == math.Trunc(steps) && math.Abs(steps) < 1<<48
	e.Bool(whole)
	if whole {
		e.Int(int64(steps))
	} else {
		e.Float(f)
	}
}

// fromSteps divides where it can, so that three steps of 0.1 give 0.3 and not 0.30000000000000004.
func fromSteps(steps, precision float64) float64 {
	if precision == 0 {
		return steps
	}
	if inverse := 1 / precision; inverse == math.Trunc(inverse) {
		return steps / inverse
	}
	return steps * precision
}

// Decoder reads values from a peer that it does not trust. They come out detached.
type Decoder struct {
	bitio.Reader
	// Allowance is how many more values may be read. It bounds the memory that a short message can claim.
	Allowance int
	// OnText, if set, sees each string.
	OnText func(string)
}

// Text reads a string of at most limit bytes.
func (d *Decoder) Text(limit int) string {
	text := d.Reader.Text(limit)
	if d.OnText != nil && text != "" {
		d.OnText(text)
	}
	return text
}

// Value reads one of type t. Whether it is within the type's Range is left to the type to check.
func (d *Decoder) Value(t *schema.Type) schema.Value {
	d.Allowance--
	if d.Allowance < 0 {
		d.Failf("a message holds too many values")
	}
	if d.Err() != nil {
		return schema.Value{}
	}
	switch t.Kind {
	case schema.KindBool:
		return schema.Bool(d.Bool())
	case schema.KindInt:
		if width := rangeWidth(t); width > 0 {
			return schema.Int(int(t.Range.Min) + int(d.Bits(width)))
		}
		return schema.Int(int(d.Int()))
	case schema.KindFloat:
		return schema.Float(undoOvershoot(d.real(t.Precision), t))
	case schema.KindString:
		return schema.String(d.Text(min(t.Limit(), math.MaxInt32) * utf8.UTFMax))
	case schema.KindVector:
		return schema.Vector(geom.Vector{X: d.real(t.Precision), Y: d.real(t.Precision), Z: d.real(t.Precision)})
	case schema.KindRotator:
		return schema.Rotator(geom.Rotator{Pitch: d.real(t.Precision), Yaw: d.real(t.Precision), Roll: d.real(t.Precision)})
	case schema.KindEnum:
		name := t.Values[d.Small(len(t.Values)-1)]
		if d.OnText != nil {
			d.OnText(name)
		}
		return schema.String(name)
	case schema.KindRef:
		return d.address().Value()
	case schema.KindMap:
		var entries []schema.Entry
		for n := d.Small(t.Limit()); n > 0 && d.Err() == nil; n-- {
			entries = append(entries, schema.Entry{Key: d.Value(t.Key), Value: d.Value(t.Of)})
		}
		return schema.Map(entries...)
	default:
		count := len(t.Fields)
		if t.Kind == schema.KindList {
			count = d.Small(t.Limit())
		}
		var items []schema.Value
		for i := 0; i < count && d.Err() == nil; i++ {
			items = append(items, d.Value(elementType(t, i)))
		}
		return schema.List(items...)
	}
}

func (d *Decoder) real(precision float64) float64 {
	if d.Bool() {
		return fromSteps(float64(d.Int()), precision)
	}
	f := d.Float()
	if math.IsNaN(f) {
		d.Failf("a number is NaN")
		return 0
	}
	return f
}

// undoOvershoot brings back a number that only rounding took out of its range.
func undoOvershoot(f float64, t *schema.Type) float64 {
	if t.Range != nil {
		if inside := max(t.Range.Min, min(t.Range.Max, f)); math.Abs(inside-f) <= t.Precision {
			return inside
		}
	}
	return f
}
