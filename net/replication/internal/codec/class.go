package codec

import (
	"hash/fnv"
	"math"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// MaxDescription bounds the description of one class, in bytes.
	MaxDescription = 4 << 20
	maxMembers     = 1 << 16 // of an Enum or a Struct
	maxAncestors   = 64
	kindBits       = 4
	conditionBits  = 4

	usualDescriptionBits = 4096
)

// Class is what a client needs to decode the objects of one class.
type Class struct {
	// Lineage has the ID of the class, then those of its ancestors.
	Lineage []string
	Fields  []Field
	// Weight is about how many bytes of memory a decoded class takes.
	Weight int
}

// Field is one replicated property.
type Field struct {
	Name string
	// Depth counts the properties of subclasses that hide this one by having its name.
	Depth   int
	Type    *schema.Type
	Default schema.Value
	// Key is the field's whole description. A field whose key survives a reload keeps its value.
	Key string
}

// Depth returns the Field.Depth of a property.
func Depth(layout *schema.Layout, p *schema.Property) (depth int) {
	for _, later := range layout.Properties[p.Index+1:] {
		if later.Name == p.Name {
			depth++
		}
	}
	return depth
}

// FieldKey describes one property.
func FieldKey(layout *schema.Layout, p *schema.Property) string {
	e := Encoder{Locate: func(schema.Referent) Address { return Address{} }}
	e.Text(p.Name)
	e.Small(Depth(layout, p))
	e.Bits(uint64(p.Replicate), conditionBits)
	writeType(&e.Writer, p.Type)
	e.Value(p.Type, p.Default())
	return string(e.Bytes(nil))
}

// Describe encodes a class from its lineage, the FieldKey of each field, and its RPCs.
func Describe(lineage, keys []string, rpcs []*schema.RPC) string {
	w := bitio.WithRoom(usualDescriptionBits)
	for _, texts := range [][]string{lineage, keys} {
		w.Uint(uint64(len(texts)))
		for _, text := range texts {
			w.Text(text)
		}
	}
	w.Uint(uint64(len(rpcs)))
	for _, rpc := range rpcs {
		description := describeRPC(rpc)
		w.Text(string(description))
		w.Bits(uint64(signatureOf(description)), 32)
		w.Bool(rpc.Unreliable)
	}
	return string(w.Bytes(nil))
}

func describeRPC(rpc *schema.RPC) []byte {
	var w bitio.Writer
	w.Text(rpc.Name)
	w.Bits(uint64(rpc.Kind), 2)
	w.Small(len(rpc.Params))
	for _, param := range rpc.Params {
		writeType(&w, param)
	}
	return w.Bytes(nil)
}

// Signature identifies an RPC by its name, kind and types. Calls carry it in place of an index,
// so that one in flight outlives every reload that leaves its meaning alone.
func Signature(rpc *schema.RPC) uint32 { return signatureOf(describeRPC(rpc)) }

func signatureOf(description []byte) uint32 {
	hash := fnv.New32a()
	_, _ = hash.Write(description) // a hash takes every write
	return hash.Sum32()
}

// ReadClass decodes a description, but for its RPCs, which a client with the scripts knows already.
func ReadClass(description string, onText func(string)) (*Class, error) {
	const allowance = 1 << 20
	d := Decoder{Reader: bitio.NewReader([]byte(description)), OnText: onText}
	class, left := &Class{}, allowance
	for n := d.Count(maxAncestors); n > 0; n-- {
		class.Lineage = append(class.Lineage, d.Text(MaxName))
	}
	if len(class.Lineage) == 0 {
		d.Failf("a class has no name")
	}
	for n := d.Count(schema.MaxProperties); n > 0 && d.Err() == nil; n-- {
		key := d.Reader.Text(MaxDescription)
		f := Decoder{Reader: bitio.NewReader([]byte(key)), Allowance: left, OnText: onText}
		field := Field{Key: key, Name: f.Text(MaxName), Depth: f.Small(schema.MaxProperties)}
		f.Bits(conditionBits)
		field.Type = f.readType(0)
		field.Default = f.Value(field.Type)
		class.Fields, left = append(class.Fields, field), f.Allowance
		d.Fail(f.Err())
	}
	class.Weight = 2*len(description) + 4*ValueSize*(1+allowance-left)
	return class, d.Err()
}

func writeType(w *bitio.Writer, t *schema.Type) {
	w.Bits(uint64(t.Kind), kindBits)
	if hasRange(t.Kind) {
		w.Bool(t.Range != nil)
		if t.Range != nil {
			w.Float(t.Range.Min)
			w.Float(t.Range.Max)
		}
	}
	if hasPrecision(t.Kind) {
		w.Bool(t.Precision != 0)
		if t.Precision != 0 {
			w.Float(t.Precision)
		}
	}
	if hasLimit(t.Kind) {
		w.Uint(uint64(min(t.Limit(), math.MaxInt32)))
	}
	switch t.Kind {
	case schema.KindEnum:
		w.Uint(uint64(len(t.Values)))
		for _, name := range t.Values {
			w.Text(name)
		}
	case schema.KindRef:
		target := ""
		if t.Target != nil {
			target = t.Target.Name()
		}
		w.Text(target)
	case schema.KindStruct:
		w.Uint(uint64(len(t.Fields)))
		for _, field := range t.Fields {
			w.Text(field.Name)
			writeType(w, field.Type)
		}
	case schema.KindMap:
		writeType(w, t.Key)
		writeType(w, t.Of)
	case schema.KindList:
		writeType(w, t.Of)
	}
}

func hasRange(k schema.Kind) bool { return k == schema.KindInt || k == schema.KindFloat }

func hasPrecision(k schema.Kind) bool {
	return k == schema.KindFloat || k == schema.KindVector || k == schema.KindRotator
}

func hasLimit(k schema.Kind) bool {
	return k == schema.KindString || k == schema.KindList || k == schema.KindMap
}

// readType returns a type that is safe to decode with only if the reader has not failed.
func (d *Decoder) readType(depth int) *schema.Type {
	t := &schema.Type{Kind: schema.Kind(d.Bits(kindBits))}
	d.Allowance--
	if d.Allowance < 0 || t.Kind == schema.KindNil || t.Kind > schema.KindMap || depth > schema.MaxDepth {
		d.Failf("a type is unknown or too large")
		return t
	}
	if hasRange(t.Kind) && d.Bool() {
		t.Range = (&schema.Range{Min: d.Float(), Max: d.Float()})
		if !(t.Range.Min <= t.Range.Max) {
			d.Failf("a range is empty")
		}
	}
	if hasPrecision(t.Kind) && d.Bool() {
		t.Precision = d.Float()
		if !(t.Precision > 0) || math.IsInf(t.Precision, 0) {
			d.Failf("a precision is not a step")
		}
	}
	if hasLimit(t.Kind) {
		t.MaxLength = d.Count(math.MaxInt32)
	}
	switch t.Kind {
	case schema.KindEnum, schema.KindStruct:
		d.readMembers(t, depth)
	case schema.KindRef:
		d.Text(MaxName)
	case schema.KindMap:
		t.Key = d.readType(depth + 1)
		if k := t.Key.Kind; k != schema.KindInt && k != schema.KindString && k != schema.KindEnum {
			d.Failf("a Map has keys of the wrong type")
		}
		t.Of = d.readType(depth + 1)
	case schema.KindList:
		t.Of = d.readType(depth + 1)
	}
	return t
}

func (d *Decoder) readMembers(t *schema.Type, depth int) {
	count := d.Count(maxMembers)
	d.Allowance -= count
	if count == 0 || d.Allowance < 0 {
		d.Failf("a %s has no members, or too many", t.Kind)
	}
	for ; count > 0 && d.Err() == nil; count-- {
		if name := d.Text(MaxName); t.Kind == schema.KindEnum {
			t.Values = append(t.Values, name)
		} else {
			t.Fields = append(t.Fields, schema.Field{Name: name, Type: d.readType(depth + 1)})
		}
	}
}
