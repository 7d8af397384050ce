package schema

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type recorder struct {
	changed []string
	refusal error
}

func (r *recorder) CheckWrite(*Property) error { return r.refusal }
func (r *recorder) BeforeChange(*Property)     {}
func (r *recorder) AfterChange(p *Property)    { r.changed = append(r.changed, p.Name) }

var (
	intType = &Type{Kind: KindInt}
	card    = &Type{Kind: KindStruct, Fields: []Field{{"Rank", intType}, {"Suit", &Type{Kind: KindEnum, Values: []string{"Hearts", "Spades"}}}}}
)

func layoutOf(t rapid.TB, properties ...Property) *Layout {
	t.Helper()
	l, err := NewLayout(nil, Declaration{Class: "test", Properties: properties})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func recordOf(l *Layout) (*Record, *recorder) {
	r, owner := &Record{}, &recorder{}
	r.Reset(l, owner)
	return r, owner
}

func cardOf(rank int) Value { return Map(Entry{String("Rank"), Int(rank)}) }

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAWrongValueIsRefusedWithItsCause(t *testing.T) {
	for _, c := range []struct {
		typ   *Type
		value Value
		want  string
	}{
		{intType, Float(1.5), "whole number"},
		{intType, Float(math.Inf(1)), "too large"},
		{&Type{Kind: KindFloat}, Float(math.NaN()), "NaN"},
		{&Type{Kind: KindBool}, Int(1), "true or false"},
		{&Type{Kind: KindString, MaxLength: 2}, String("가나다"), "MaxLength of 2"},
		{card, Map(Entry{String("Rnak"), Int(1)}), `did you mean "Rank"`},
		{card, Map(Entry{String("Suit"), String("Heart")}), `did you mean "Hearts"`},
		{&Type{Kind: KindList, Of: intType}, List(Int(1), String("x")), "at [2]"},
		{&Type{Kind: KindList, Of: intType}, cardOf(1), "named keys"},
		{&Type{Kind: KindMap, Key: intType, Of: intType}, cardOf(1), "in a key"},
	} {
		if _, err := c.typ.Coerce(c.value); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s from %s: got %v, want %q", c.typ, c.value, err, c.want)
		}
	}
}

func TestAPropertyClampsWhereAnArgumentRefuses(t *testing.T) {
	health := &Type{Kind: KindInt, Range: &Range{0, 100}}
	if v, err := health.Coerce(Int(150)); err != nil || v.Int() != 100 {
		t.Errorf("Coerce gave %s, %v", v, err)
	}
	if _, err := health.Check(Int(150)); err == nil {
		t.Error("Check took a number out of range")
	}
}

func TestOnlyARealChangeIsReported(t *testing.T) {
	l := layoutOf(t, Property{Name: "N", Type: intType})
	r, owner := recordOf(l)
	for _, n := range []int{0, 3, 3} {
		must(t, r.Set(l.Property("N"), Int(n)))
	}
	if len(owner.changed) != 1 {
		t.Errorf("changes: %v", owner.changed)
	}
}

func TestANestedWriteIsAChangeAndAStaleOneIsAnError(t *testing.T) {
	l := layoutOf(t, Property{Name: "Hand", Type: &Type{Kind: KindList, Of: card, Default: List(cardOf(1), cardOf(2))}})
	r, owner := recordOf(l)
	other, _ := recordOf(l)
	hand := r.Get(l.Property("Hand")).Collection()
	first := hand.At(0).Collection()
	must(t, first.Set(String("Rank"), Int(9)))
	if !slices.Equal(owner.changed, []string{"Hand"}) || other.Get(l.Property("Hand")).Equal(hand.Value()) {
		t.Fatalf("changes: %v; or two records share a default", owner.changed)
	}
	must(t, hand.Remove(0))
	if err := first.Set(String("Rank"), Int(1)); !errors.Is(err, errRemoved) {
		t.Errorf("a write to a removed struct gave %v", err)
	}
	owner.refusal = errors.New("a proxy")
	if err := hand.Insert(0, cardOf(3)); !errors.Is(err, owner.refusal) || hand.Len() != 1 {
		t.Errorf("a refused insertion gave %v and %d cards", err, hand.Len())
	}
}

func TestAMapHoldsWhatAGoMapWouldInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, model := (&Type{Kind: KindMap, Key: intType, Of: intType}).New().Collection(), map[int]int{}
		for i, key := range rapid.SliceOf(rapid.IntRange(-5, 5)).Draw(t, "keys") {
			value := Int(i)
			if model[key] = i; i%3 == 0 {
				value = Value{}
				delete(model, key)
			}
			must(t, c.Set(Int(key), value))
		}
		if c.Len() != len(model) {
			t.Fatalf("%d entries, want %d", c.Len(), len(model))
		}
		for i := range c.Len() {
			if key := c.KeyAt(i).Int(); c.At(i).Int() != model[key] || i > 0 && c.KeyAt(i-1).Int() >= key {
				t.Fatalf("entry %d is %d = %s", i, key, c.At(i))
			}
		}
	})
}

func TestMigrationKeepsWhatWasWrittenAndFollowsNewDefaults(t *testing.T) {
	number := func(name string, initial int) Property {
		return Property{Name: name, Type: &Type{Kind: KindInt, Default: Int(initial)}}
	}
	hand := Property{Name: "Hand", Type: &Type{Kind: KindList, Of: card}}
	before := layoutOf(t, number("Written", 1), number("Untouched", 1), number("Retyped", 1), number("Old", 1), hand)
	r, _ := recordOf(before)
	must(t, r.Set(before.Property("Written"), Int(1)))
	must(t, r.Set(before.Property("Retyped"), Int(5)))
	must(t, r.Set(before.Property("Old"), Int(7)))
	held := r.Get(before.Property("Hand")).Collection()
	must(t, held.Insert(0, cardOf(4)))

	renamed := number("New", 0)
	renamed.RenamedFrom = "Old"
	after := layoutOf(t, hand, renamed, Property{Name: "Retyped", Type: &Type{Kind: KindString}}, number("Untouched", 2), number("Written", 2))
	if reset := r.Migrate(after); len(reset) != 1 || reset[0].Name != "Retyped" {
		t.Errorf("reset: %v", reset)
	}
	must(t, held.Insert(1, cardOf(5)))
	for name, want := range map[string]Value{"Written": Int(1), "Untouched": Int(2), "New": Int(7), "Retyped": String(""), "Hand": held.Value()} {
		if got := r.Get(after.Property(name)); !got.Equal(want) {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

func TestADeclaredNameHidesAnInheritedOneWithoutTakingItsValue(t *testing.T) {
	parent := layoutOf(t, Property{Name: "Score", Type: intType})
	child, err := NewLayout(parent, Declaration{Class: "child", Properties: []Property{{Name: "Score", Type: &Type{Kind: KindString}}}})
	must(t, err)
	r, _ := recordOf(child)
	must(t, r.Set(parent.Property("Score"), Int(3)))
	must(t, r.Set(child.Property("Score"), String("high")))
	if r.Get(parent.Property("Score")).Int() != 3 || r.Get(child.Property("Score")).Text() != "high" {
		t.Error("the two properties share a value")
	}
}
