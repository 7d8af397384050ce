package prediction

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// The fields cross the network packed into one String, because a subclass chooses its own. A List would do too, but
// replication sends those reliably, so one lost packet would hold up every later acknowledgement.
const maxPackedBytes = 3000

// packNumber reverses the bytes, which makes a round number short.
func packNumber(out []byte, n float64) []byte {
	return binary.AppendUvarint(out, bits.ReverseBytes64(math.Float64bits(n)))
}

// pack appends a value. Text, a List and a Map start with their length. A Ref takes no room, and comes back as nil.
func pack(out []byte, t *schema.Type, v schema.Value) []byte {
	switch t.Kind {
	case schema.KindBool, schema.KindInt, schema.KindFloat:
		out = packNumber(out, v.Float())
	case schema.KindVector, schema.KindRotator:
		three := v.Vector()
		out = packNumber(packNumber(packNumber(out, three.X), three.Y), three.Z)
	case schema.KindString, schema.KindEnum:
		out = append(packNumber(out, float64(len(v.Text()))), v.Text()...)
	case schema.KindStruct:
		for i, field := range t.Fields {
			out = pack(out, field.Type, v.Collection().At(i))
		}
	case schema.KindList, schema.KindMap:
		items := v.Collection()
		out = packNumber(out, float64(items.Len()))
		for i := range items.Len() {
			if t.Kind == schema.KindMap {
				out = pack(out, t.Key, items.KeyAt(i))
			}
			out = pack(out, t.Of, items.At(i))
		}
	}
	return out
}

// unpacker reads what pack wrote. Past the end it reads zeros.
type unpacker struct{ rest []byte }

func (u *unpacker) number() float64 {
	reversed, size := binary.Uvarint(u.rest)
	u.rest = u.rest[max(0, size):]
	return math.Float64frombits(bits.ReverseBytes64(reversed))
}

func (u *unpacker) length() int {
	if n := u.number(); n > 0 && n <= float64(len(u.rest)) {
		return int(n)
	}
	return 0
}

func (u *unpacker) value(t *schema.Type) schema.Value {
	switch t.Kind {
	case schema.KindBool:
		return schema.Bool(u.number() != 0)
	case schema.KindInt, schema.KindFloat:
		return schema.Float(u.number())
	case schema.KindVector:
		return schema.Vector(geom.Vector{X: u.number(), Y: u.number(), Z: u.number()})
	case schema.KindRotator:
		return schema.Rotator(geom.Rotator{Pitch: u.number(), Yaw: u.number(), Roll: u.number()})
	case schema.KindString, schema.KindEnum:
		size := u.length()
		text := string(u.rest[:size])
		u.rest = u.rest[size:]
		return schema.String(text)
	case schema.KindStruct:
		entries := make([]schema.Entry, len(t.Fields))
		for i, field := range t.Fields {
			entries[i] = schema.Entry{Key: schema.String(field.Name), Value: u.value(field.Type)}
		}
		return schema.Map(entries...)
	case schema.KindList:
		items := make([]schema.Value, u.length())
		for i := range items {
			items[i] = u.value(t.Of)
		}
		return schema.List(items...)
	case schema.KindMap:
		entries := make([]schema.Entry, u.length())
		for i := range entries {
			entries[i] = schema.Entry{Key: u.value(t.Key), Value: u.value(t.Of)}
		}
		return schema.Map(entries...)
	}
	return schema.Ref(nil)
}
