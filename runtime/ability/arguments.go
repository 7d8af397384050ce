package ability

import (
	"errors"
	"fmt"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

var argumentsSetting = engine.Setting{Name: "Arguments", Default: []*schema.Type(nil), Check: func(value any) (any, error) {
	types, isList := value.([]*schema.Type)
	if !isList {
		return nil, errors.New("expected a list of types, as in { Type.Ref, Type.Vector }")
	}
	for i, t := range types {
		if err := t.Validate(); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	return types, nil
}}

func argumentTypes(class *engine.Class) []*schema.Type {
	types, _ := class.SettingValue("Arguments").([]*schema.Type)
	return types
}

// checkArguments holds args to the types that a class declares, as an RPC does. With none declared they pass as they are.
func checkArguments(class *engine.Class, args []any) ([]any, error) {
	declared := schema.RPC{Name: class.Name(), Params: argumentTypes(class)}
	if len(declared.Params) == 0 {
		return args, nil
	}
	values := make([]schema.Value, len(args))
	for i, arg := range args {
		values[i] = engine.ValueOf(arg)
	}
	values, err := declared.CheckArgs(values)
	checked := make([]any, len(values))
	for i, v := range values {
		checked[i] = v
	}
	return checked, err
}

// defaultArguments are those of an activation by input.
func defaultArguments(class *engine.Class) (args []any) {
	for _, t := range argumentTypes(class) {
		args = append(args, t.New())
	}
	return args
}

// packedArguments is arguments as they cross the network. One RPC serves every ability, so they are laid flat in
// three lists. Refs have their own, so that the net driver checks and translates them as it does for any call.
type packedArguments struct{ numbers, texts, refs []schema.Value }

const maxPackedNumbers, maxPackedTexts, maxPackedRefs, maxPackedTextLength = 128, 16, 32, 256

var packedTypes = []*schema.Type{
	{Kind: schema.KindList, Of: floatType, MaxLength: maxPackedNumbers},
	{Kind: schema.KindList, Of: &schema.Type{Kind: schema.KindString, MaxLength: maxPackedTextLength}, MaxLength: maxPackedTexts},
	{Kind: schema.KindList, Of: refType, MaxLength: maxPackedRefs},
}

func (p *packedArguments) lists() []schema.Value {
	return []schema.Value{schema.List(p.numbers...), schema.List(p.texts...), schema.List(p.refs...)}
}

// packArguments takes what checkArguments has returned.
func packArguments(class *engine.Class, args []any) (p packedArguments, err error) {
	for i, t := range argumentTypes(class) {
		p.put(t, engine.ValueOf(args[i]))
	}
	for i, list := range p.lists() {
		if _, err := packedTypes[i].Check(list); err != nil {
			return p, fmt.Errorf("the arguments of %s are too large; a client may send %d numbers, %d actors, and %d texts of %d characters",
				class.Name(), maxPackedNumbers, maxPackedRefs, maxPackedTexts, maxPackedTextLength)
		}
	}
	return p, nil
}

func (p *packedArguments) put(t *schema.Type, v schema.Value) {
	switch t.Kind {
	case schema.KindVector, schema.KindRotator:
		three := v.Vector()
		p.numbers = append(p.numbers, schema.Float(three.X), schema.Float(three.Y), schema.Float(three.Z))
	case schema.KindString, schema.KindEnum:
		p.texts = append(p.texts, v)
	case schema.KindRef:
		p.refs = append(p.refs, v)
	case schema.KindStruct:
		for i, field := range t.Fields {
			p.put(field.Type, v.Collection().At(i))
		}
	case schema.KindList, schema.KindMap:
		items := v.Collection()
		p.numbers = append(p.numbers, schema.Int(items.Len()))
		for i := range items.Len() {
			if t.Kind == schema.KindMap {
				p.put(t.Key, items.KeyAt(i))
			}
			p.put(t.Of, items.At(i))
		}
	default:
		p.numbers = append(p.numbers, schema.Float(v.Float()))
	}
}

// unpack reads a client's arguments by the server's types. Misfits are refused, and do not disconnect,
// since an honest client sends them too while a reload is on its way.
func (p packedArguments) unpack(class *engine.Class) ([]any, *Failure) {
	if p.size() == 0 {
		return defaultArguments(class), nil
	}
	r := argumentReader{rest: p}
	var args []any
	for _, t := range argumentTypes(class) {
		args = append(args, r.value(t))
	}
	if r.ranOut || r.rest.size() > 0 {
		return nil, &Failure{Refused, "the arguments are not those that " + class.Name() + " declares"}
	}
	args, err := checkArguments(class, args)
	if err != nil {
		return nil, &Failure{Refused, err.Error()}
	}
	return args, nil
}

func (p packedArguments) size() int { return len(p.numbers) + len(p.texts) + len(p.refs) }

type argumentReader struct {
	rest   packedArguments
	ranOut bool
}

func (r *argumentReader) take(from *[]schema.Value) (first schema.Value) {
	if len(*from) == 0 {
		r.ranOut = true
		return first
	}
	first, *from = (*from)[0], (*from)[1:]
	return first
}

func (r *argumentReader) number() float64 { return r.take(&r.rest.numbers).Float() }

func (r *argumentReader) value(t *schema.Type) schema.Value {
	var items []schema.Value
	var entries []schema.Entry
	switch t.Kind {
	case schema.KindBool:
		return schema.Bool(r.number() != 0)
	case schema.KindVector:
		return schema.Vector(geom.Vector{X: r.number(), Y: r.number(), Z: r.number()})
	case schema.KindRotator:
		return schema.Rotator(geom.Rotator{Pitch: r.number(), Yaw: r.number(), Roll: r.number()})
	case schema.KindString, schema.KindEnum:
		return r.take(&r.rest.texts)
	case schema.KindRef:
		return r.take(&r.rest.refs)
	case schema.KindStruct:
		for _, field := range t.Fields {
			entries = append(entries, schema.Entry{Key: schema.String(field.Name), Value: r.value(field.Type)})
		}
		return schema.Map(entries...)
	case schema.KindList:
		for left := r.number(); left > 0 && !r.ranOut; left-- {
			items = append(items, r.value(t.Of))
		}
		return schema.List(items...)
	case schema.KindMap:
		for left := r.number(); left > 0 && !r.ranOut; left-- {
			entries = append(entries, schema.Entry{Key: r.value(t.Key), Value: r.value(t.Of)})
		}
		return schema.Map(entries...)
	}
	return schema.Float(r.number())
}
