package bind

import (
	"fmt"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// This file documents what a Go class has declared to the engine.

var schemaTypeNames = map[schema.Kind]string{
	schema.KindBool: "boolean", schema.KindInt: "integer", schema.KindFloat: "number", schema.KindString: "string",
	schema.KindVector: "Vector", schema.KindRotator: "Rotator", schema.KindStruct: "table",
}

func slotOfSchema(t *schema.Type) Slot {
	switch t.Kind {
	case schema.KindEnum:
		return Choice(t.Values...).Slot
	case schema.KindRef:
		if t.Target != nil {
			return Slot{Type: t.Target.Name(), MayBeNil: true}
		}
		return Slot{Type: "Actor", MayBeNil: true}
	case schema.KindList:
		return containerOf(Type[nothing]{Slot: slotOfSchema(t.Of)}, "%s[]")
	case schema.KindMap:
		return Slot{Type: fmt.Sprintf("table<%s, %s>", slotOfSchema(t.Key).Type, slotOfSchema(t.Of).Type)}
	}
	return Slot{Type: schemaTypeNames[t.Kind]}
}

func noteOnProperty(p *schema.Property) string {
	switch p.Replicate {
	case schema.NotReplicated:
		return ""
	case schema.All:
		return "Replicated."
	}
	return fmt.Sprintf("Replicated: `%s`.", p.Replicate)
}

func slotOfSetting(setting engine.Setting, initial any) Slot {
	if setting.Base != nil {
		if _, err := setting.Check(false); err == nil {
			return Slot{Type: setting.Base.Name() + "|string|false"}
		}
		return Subclass(setting.Base).Slot
	}
	if _, isList := initial.([]string); isList {
		return Slot{Type: "string[]"}
	}
	if name := schemaTypeNames[engine.ValueOf(initial).Kind()]; name != "" {
		return Slot{Type: name}
	}
	return Slot{Type: "any"}
}

func noteOnDefault(initial any) string {
	if class, isClass := initial.(*engine.Class); isClass && class != nil {
		return fmt.Sprintf("Default: `%s`.", class.Name())
	}
	if v := engine.ValueOf(initial); !v.IsNil() && !v.Kind().IsCollection() {
		return fmt.Sprintf("Default: `%s`.", v)
	}
	return ""
}
