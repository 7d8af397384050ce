package ability

import (
	"fmt"
	"math"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/runtime/tags"
)

// amount is a number for one attribute.
type amount struct {
	attribute string
	value     float64
}

var (
	textType    = &schema.Type{Kind: schema.KindString}
	floatType   = &schema.Type{Kind: schema.KindFloat}
	refType     = &schema.Type{Kind: schema.KindRef}
	tagType     = &schema.Type{Kind: schema.KindString, Accept: tags.Check}
	amountsType = &schema.Type{Kind: schema.KindMap, Key: textType, Of: floatType}
)

func listOf(t *schema.Type) *schema.Type { return &schema.Type{Kind: schema.KindList, Of: t} }

func slot(class *engine.Class, name string) *schema.Property { return class.Layout().Property(name) }

func texts(list schema.Value) []string {
	c := list.Collection()
	items := make([]string, c.Len())
	for i := range items {
		items[i] = c.At(i).Text()
	}
	return items
}

func tagsSetting(name string) engine.Setting {
	return engine.Setting{Name: name, Default: []string(nil), Check: func(value any) (any, error) {
		list, err := listOf(tagType).Check(engine.ValueOf(value))
		if err != nil {
			return nil, err
		}
		return texts(list), nil
	}}
}

// amountsSetting holds a table of numbers by attribute, none of them below least.
func amountsSetting(name string, least float64) engine.Setting {
	return engine.Setting{Name: name, Default: schema.Map().Freeze(), Check: func(value any) (any, error) {
		table, err := amountsType.Check(engine.ValueOf(value))
		if err != nil {
			return nil, fmt.Errorf("%w; write numbers by attribute, as in { Mana = 20 }", err)
		}
		for _, a := range amountsIn(table) {
			if a.value < least {
				return nil, fmt.Errorf("%s cannot be below %g, got %g", a.attribute, least, a.value)
			}
		}
		return table.Freeze(), nil
	}}
}

func amountsIn(table schema.Value) []amount {
	c := table.Collection()
	amounts := make([]amount, c.Len())
	for i := range amounts {
		amounts[i] = amount{c.KeyAt(i).Text(), c.At(i).Float()}
	}
	return amounts
}

var cueSetting = engine.Setting{Name: "Cue", Default: "", Check: func(value any) (any, error) {
	if value == "" {
		return "", nil
	}
	tag, err := tagType.Check(engine.ValueOf(value))
	return tag.Text(), err
}}

var durationSetting = engine.Setting{Name: "Duration", Default: 0.0, Check: func(value any) (any, error) {
	v, err := floatType.Coerce(engine.ValueOf(value))
	if err != nil || v.Float() < 0 {
		return nil, fmt.Errorf("expected seconds, or math.huge for no end, got %s", engine.ValueOf(value))
	}
	return v.Float(), nil
}}

var maxStacksSetting = engine.Setting{Name: "MaxStacks", Default: 1, Check: func(value any) (any, error) {
	v, err := (&schema.Type{Kind: schema.KindInt, Range: &schema.Range{Min: 1, Max: math.MaxInt32}}).Check(engine.ValueOf(value))
	return v.Int(), err
}}

func tagsOf(o *engine.Object, setting string) []string { return o.Setting(setting).([]string) }

func numberOf(o *engine.Object, setting string) float64 { return o.Setting(setting).(float64) }

func amountsOf(o *engine.Object, setting string) []amount {
	return amountsIn(o.Setting(setting).(schema.Value))
}
