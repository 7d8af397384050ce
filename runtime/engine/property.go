package engine

import (
	"fmt"
	"math"
	"reflect"

	"github.com/gamehost/gamehost/internal/transforms"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// ValueOf converts one of the values that a Method exchanges, or any Go integer or float. What it does not know becomes nil.
func ValueOf(value any) schema.Value {
	switch v := value.(type) {
	case schema.Value:
		return v
	case bool:
		return schema.Bool(v)
	case int:
		return schema.Int(v)
	case float64:
		return schema.Float(v)
	case string:
		return schema.String(v)
	case geom.Vector:
		return schema.Vector(v)
	case geom.Rotator:
		return schema.Rotator(v)
	case Instance:
		if reflect.ValueOf(v).IsNil() || !v.Base().IsValid() {
			return schema.Ref(nil)
		}
		return schema.Ref(v.Base().self)
	case []any:
		return schema.List(valuesOf(v)...)
	case []string:
		return schema.List(valuesOf(v)...)
	case map[string]any:
		entries := make([]schema.Entry, 0, len(v))
		for key, item := range v {
			entries = append(entries, schema.Entry{Key: schema.String(key), Value: ValueOf(item)})
		}
		return schema.Map(entries...)
	default:
		return numberOf(reflect.ValueOf(value))
	}
}

// numberOf converts a number of any size, or of a named type. Anything else becomes nil.
func numberOf(value reflect.Value) schema.Value {
	switch {
	case value.CanInt():
		return wholeNumber(float64(value.Int()))
	case value.CanUint():
		return wholeNumber(float64(value.Uint()))
	case value.CanFloat():
		return schema.Float(value.Float())
	}
	return schema.Value{}
}

// wholeNumber keeps a number that is too large for an Int as a Float, so that it never wraps round.
func wholeNumber(n float64) schema.Value {
	if math.Abs(n) > min(schema.MaxInt, math.MaxInt) {
		return schema.Float(n)
	}
	return schema.Int(int(n))
}

func valuesOf[T any](items []T) []schema.Value {
	values := make([]schema.Value, len(items))
	for i, item := range items {
		values[i] = ValueOf(item)
	}
	return values
}

// Layout returns the layout of the object's values. It is the class's, except in the middle of a reload.
func (o *Object) Layout() *schema.Layout { return o.record.Layout() }

// Read returns the value of p, which may come from the layout of any ancestor.
func (o *Object) Read(p *schema.Property) schema.Value { return o.record.Get(p) }

// Peek is Read for a caller that changes and keeps nothing. It does not copy a collection that is still the default.
func (o *Object) Peek(p *schema.Property) schema.Value { return o.record.Peek(p) }

// Written returns the properties that have been written. The others hold what every machine
// gives them by itself: the class's default, or the value in a default component's spec.
func (o *Object) Written() schema.Mask { return o.record.Written() }

// StartsAlikeEverywhere reports whether only the Written values need sending to a machine that has
// the classes: the object is a default component that follows its actor.
func (o *Object) StartsAlikeEverywhere() bool {
	return o.component != nil && o.component.isDefault && o.shape.followsActor
}

// Assign writes p as a script does: it refuses a read-only property, and a replicated one on a proxy.
func (o *Object) Assign(p *schema.Property, v schema.Value) error {
	if err := (*recordOwner)(o).CheckWrite(p); err != nil {
		return err
	}
	return o.Write(p, v)
}

// Write writes p for the class that declares it, or for the net driver. It checks only the value.
func (o *Object) Write(p *schema.Property, v schema.Value) error {
	var err error
	if v.Kind() == schema.KindRef {
		err = o.checkLink(p, v)
	}
	if err == nil {
		err = o.record.Set(p, v)
	}
	if err != nil {
		return fmt.Errorf("%s.%s: %w", o.class.name, p.Name, err)
	}
	return nil
}

// Store is Write for a value that the caller knows to fit. One that does not is reported.
func (o *Object) Store(p *schema.Property, value any) {
	if err := o.Write(p, ValueOf(value)); err != nil {
		o.engine.Report(o, p.Name, err)
	}
}

// Get returns the value of the named property, or nil if the class has none.
func (o *Object) Get(name string) schema.Value {
	if p := o.shape.layout.Property(name); p != nil {
		return o.record.Get(p)
	}
	return schema.Value{}
}

// Set assigns the named property, or else sets the named setting.
func (o *Object) Set(name string, value any) error {
	if p := o.shape.layout.Property(name); p != nil {
		return o.Assign(p, ValueOf(value))
	}
	return o.SetSetting(name, value)
}

// RefAs returns the target of a Ref property as a T, or the zero T.
func RefAs[T Instance](o *Object, p *schema.Property) T {
	referent := o.record.Get(p).Ref()
	target, whole := referent.(T)
	if !whole && referent != nil {
		target, _ = As[T](referent)
	}
	return target
}

// applyValues takes values that CheckValues has passed.
func (o *Object) applyValues(values Values) {
	for _, name := range sortedNames(values) {
		if o.state == stateEnded {
			return
		}
		if err := o.Set(name, values[name]); err != nil {
			o.engine.Report(o, name, err)
		}
	}
}

func errIfReadOnly(p *schema.Property) error {
	if p.ReadOnly != "" {
		return fmt.Errorf("it is read-only; %s", p.ReadOnly)
	}
	return nil
}

// WriteRule is asked about each write of a script. It may refuse one, or let one through to a proxy as a prediction.
// It is asked about the call of an RPC too, with a nil p.
type WriteRule func(o *Object, p *schema.Property) (isPredicted bool, err error)

// SetWriteRule is for prediction. The caller puts the previous rule, which may be nil, back when its game code returns.
func (e *Engine) SetWriteRule(rule WriteRule) (previous WriteRule) {
	previous, e.writeRule = e.writeRule, rule
	return previous
}

// SetChangeCheck has check asked before each write that a script makes to the object's properties. Its error refuses the write.
func (o *Object) SetChangeCheck(check func() error) { o.extra().checkChange = check }

// recordOwner keeps the methods of schema.Owner off Object's exported face.
type recordOwner Object

func (r *recordOwner) CheckWrite(p *schema.Property) error {
	o := (*Object)(r)
	if err := errIfReadOnly(p); err != nil {
		return fmt.Errorf("%s.%s: %w", o.class.name, p.Name, err)
	}
	if o.extras != nil && o.extras.checkChange != nil {
		if err := o.extras.checkChange(); err != nil {
			return err
		}
	}
	if rule := o.engine.writeRule; rule != nil {
		if isPredicted, err := rule(o, p); isPredicted || err != nil {
			return err
		}
	}
	if o.proxy && o.state >= stateLive && o.HostActor().state >= stateLive && o.isSent(p) && !o.HostActor().isReconstructing() {
		return fmt.Errorf("%s.%s is replicated, and this machine has only a proxy of %s; "+
			"write it where HasAuthority() is true, or ask through a Server RPC", o.class.name, p.Name, o.Name())
	}
	return nil
}

func (r *recordOwner) BeforeChange(p *schema.Property) {
	o := (*Object)(r)
	if o.shape.onChanged.Has(p.Index) && (!o.proxy || !o.isSent(p)) && !o.extra().awaitingNotice.Has(p.Index) {
		o.extras.awaitingNotice.Add(p.Index)
		o.engine.changes = append(o.engine.changes, change{o.weak(), p, o.record.Get(p).Clone()})
	}
	if o.actor != nil && p.Index < actorPropertyCount {
		o.actor.beforeOwnChange(p)
	}
}

func (r *recordOwner) AfterChange(p *schema.Property) {
	o := (*Object)(r)
	if o.networked && o.isSent(p) {
		if p.Index < transforms.VectorCount && o.reportsMovesInRow() {
			o.record.Row().MarkChanged(p.Index)
		} else {
			o.markDirty(p.Index)
		}
	}
	if o.actor != nil && p.Index < actorPropertyCount {
		o.actor.afterOwnChange(p)
	} else if o.component != nil {
		o.component.propertyChanged(p)
		if p.Index < componentPropertyCount {
			o.component.owner.placementChanged()
		}
	}
}

func (o *Object) isSent(p *schema.Property) bool {
	if o.actor != nil && (p.Index == ActorLocation.Index || p.Index == ActorRotation.Index) {
		return o.settings.ReplicateMovement
	}
	return p.Replicate != schema.NotReplicated
}

// change is an OnChanged_X that is due at the end of the frame.
type change struct {
	object   weak
	property *schema.Property
	old      schema.Value
}

// Handlers that keep changing each other's properties go on in the next frame.
const maxChangeRounds = 8

func (e *Engine) announceChanges() {
	for round := 0; round < maxChangeRounds && len(e.changes) > 0; round++ {
		due := e.changes
		e.changes = nil
		for _, c := range due {
			o := c.object.get()
			if o == nil {
				continue
			}
			if o.state == stateDeferred {
				e.changes = append(e.changes, c)
				continue
			}
			o.extras.awaitingNotice.Remove(c.property.Index)
			if !o.record.Get(c.property).Equal(c.old) {
				o.Call("OnChanged_"+c.property.Name, c.old)
			}
		}
	}
}
