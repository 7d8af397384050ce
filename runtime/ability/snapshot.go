package ability

import (
	"maps"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// A snapshot is all that the owning client needs to work out attributes and tags for itself, with its predictions on top.
// It is the property AckedState, and only a system that has had a predicted ability fills it in.
var snapshotType = structOf(map[string]*schema.Type{
	// Session is 0 in an empty snapshot, and rises each time that the server stops taking a client's requests.
	"Session": intType,
	// Key and Age are the stamp up to which the snapshot holds what the client did.
	"Key": intType, "Age": floatType,
	"SetTags": listOf(textType), "LooseTags": amountsType,
	// A bound is the attribute that MinOf or MaxOf names, or else the number.
	"Attributes": listOf(structOf(map[string]*schema.Type{
		"Name": textType, "Base": floatType, "Min": floatType, "MinOf": textType, "Max": floatType, "MaxOf": textType,
	})),
	// Effects runs in parallel with EffectStates. Key is that of the request which last applied it, or 0.
	"Effects": listOf(structOf(map[string]*schema.Type{
		"Key": intType, "IsOfSet": boolType, "Magnitude": floatType, "Tags": listOf(textType),
		"Add": amountsType, "Multiply": amountsType, "Override": amountsType,
	})),
	// Abilities runs in parallel with GrantedAbilities. The keys are those of the requests which started the two.
	"Abilities": listOf(structOf(map[string]*schema.Type{
		"IsPredicted": boolType, "Inputs": listOf(textType), "Tags": listOf(textType), "RunningKey": intType, "CooldownKey": intType,
	})),
})

var (
	intType  = &schema.Type{Kind: schema.KindInt}
	boolType = &schema.Type{Kind: schema.KindBool}
)

func structOf(fields map[string]*schema.Type) *schema.Type {
	t := &schema.Type{Kind: schema.KindStruct}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		t.Fields = append(t.Fields, schema.Field{Name: name, Type: fields[name]})
	}
	return t
}

func (s *System) publishSnapshot() {
	if !s.sendsSnapshots || !s.IsValid() {
		return
	}
	var acked stamp
	if s.server != nil {
		acked = stamp{s.server.handled, s.clock.Time() - s.server.handledAt}
	}
	setTags, looseTags := []string{}, map[string]any{}
	for _, g := range s.grants {
		setTags = append(setTags, g.set.tags...)
	}
	for tag, count := range s.looseTags {
		looseTags[tag] = count
	}
	s.Store(systemSnapshot, map[string]any{
		"Session": s.endedSessions + 1, "Key": acked.key, "Age": acked.age, "SetTags": setTags, "LooseTags": looseTags,
		"Attributes": recordsOf(s.attributes, attributeRecord), "Effects": recordsOf(s.effects, effectRecord),
		"Abilities": recordsOf(s.abilities, s.abilityRecord),
	})
}

func recordsOf[T any](items []T, record func(T) map[string]any) []any {
	records := make([]any, len(items))
	for i, item := range items {
		records[i] = record(item)
	}
	return records
}

func attributeRecord(a *attribute) map[string]any {
	number := func(b Bound, otherwise float64) float64 {
		if b.IsSet {
			return bounded(b.Value)
		}
		return otherwise
	}
	return map[string]any{
		"Name": a.Name, "Base": a.base,
		"Min": number(a.Min, -largest), "MinOf": a.Min.Attribute, "Max": number(a.Max, largest), "MaxOf": a.Max.Attribute,
	}
}

func attributeFrom(record schema.Value) *attribute {
	bound := func(name string) Bound {
		return Bound{IsSet: true, Value: fieldOf(record, name).Float(), Attribute: fieldOf(record, name+"Of").Text()}
	}
	a := &attribute{Attribute: Attribute{Name: fieldOf(record, "Name").Text(), Min: bound("Min"), Max: bound("Max")}, base: fieldOf(record, "Base").Float()}
	a.Min.IsSet = a.Min.Value != -largest // a Cost stops at 0 where there is no Min
	return a
}

// effectRecord gives what an effect does to current values, with its stacks and its Magnitude worked in.
func effectRecord(e *Effect) map[string]any {
	add, multiply, override := map[string]any{}, map[string]any{}, map[string]any{}
	for _, a := range e.system.attributes {
		var m modifier
		if e.period == 0 {
			e.addTo(&m, a.Name)
		}
		if m.add != 0 {
			add[a.Name] = m.add
		}
		if m.multiplies {
			multiply[a.Name] = m.factor
		}
		if m.overridden {
			override[a.Name] = m.override
		}
	}
	return map[string]any{
		"Key": keyOf(e.cause), "IsOfSet": e.grant != nil, "Magnitude": e.Read(effectMagnitude), "Tags": tagsOf(&e.Object, "GrantedTags"),
		"Add": add, "Multiply": multiply, "Override": override,
	}
}

func addEffectRecord(m *modifier, record schema.Value, attribute string) {
	m.add += fieldOf(fieldOf(record, "Add"), attribute).Float()
	if factor := fieldOf(fieldOf(record, "Multiply"), attribute); !factor.IsNil() {
		m.multiply(factor.Float())
	}
	if value := fieldOf(fieldOf(record, "Override"), attribute); !value.IsNil() {
		m.override, m.overridden = value.Float(), true
	}
}

func (s *System) abilityRecord(g *granted) map[string]any {
	tags, runningKey := []string{}, 0
	if a := g.running; a != nil {
		tags, runningKey = tagsOf(&a.Object, "GrantedTags"), keyOf(a.cause)
	}
	return map[string]any{
		"IsPredicted": isPredicted(g.class), "Inputs": g.inputs, "Tags": tags,
		"RunningKey": runningKey, "CooldownKey": s.predictedCooldowns[g.class].key,
	}
}

func keyOf(r *request) int {
	if r == nil {
		return 0
	}
	return r.key
}

// snapshot is the property as a client reads it, with the lists that run in parallel joined.
type snapshot struct {
	session int
	acked   stamp
	record  schema.Value
	// effects and abilities are in the server's order.
	effects   []effectEntry
	abilities []abilityEntry
}

type effectEntry struct {
	classID string
	stacks  int
	record  schema.Value
}

type abilityEntry struct {
	classID  string
	isActive bool
	readyAt  float64
	record   schema.Value
}

func (s *System) readSnapshot() snapshot {
	record := s.Read(systemSnapshot).Clone()
	read := snapshot{record: record, session: fieldOf(record, "Session").Int(), acked: stamp{fieldOf(record, "Key").Int(), fieldOf(record, "Age").Float()}}
	effects, states := itemsOf(fieldOf(record, "Effects")), itemsOf(s.Read(systemEffects))
	for i := range min(len(effects), len(states)) {
		read.effects = append(read.effects, effectEntry{fieldOf(states[i], "Class").Text(), fieldOf(states[i], "Stacks").Int(), effects[i]})
	}
	abilities, names, states := itemsOf(fieldOf(record, "Abilities")), itemsOf(s.Read(systemAbilities)), itemsOf(s.Read(systemAbilityStates))
	for i := range min(len(abilities), len(names), len(states)) {
		read.abilities = append(read.abilities, abilityEntry{
			fieldOf(names[i], "Class").Text(), fieldOf(states[i], "IsActive").Bool(), fieldOf(states[i], "ReadyAt").Float(), abilities[i],
		})
	}
	return read
}

// applied returns the entry of the effect of a class that was applied, and not given by a set. It is nil if there is none.
func (s *snapshot) applied(class *engine.Class) *effectEntry {
	for i, entry := range s.effects {
		if entry.classID == class.ID() && !fieldOf(entry.record, "IsOfSet").Bool() {
			return &s.effects[i]
		}
	}
	return nil
}
