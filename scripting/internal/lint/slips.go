package lint

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Slip is a declaration that loads, but does not do what it says.
type Slip struct {
	File    string
	Line    int
	Message string
	// Fails is set if playing the game is sure to raise an error for it.
	Fails bool
}

type slips struct {
	*Linter
	*declared
	found []Slip
}

// Slips compares the game's declarations with each other, as a server and as a client load them.
// If some file failed to load, what it might have declared is not reported as missing.
func (s *Linter) Slips(server, client experience.Source, allLoaded bool) []Slip {
	c := &slips{Linter: s, declared: s.gatherDeclared(server)}
	for _, class := range s.classes {
		if class.Module() == "" {
			continue
		}
		c.checkKeepOnTravel(class)
		if allLoaded {
			c.checkRPCs(class, client)
		}
	}
	if allLoaded {
		c.checkInputs()
	}
	for _, placement := range c.placements {
		c.checkTilt(placement)
	}
	return c.found
}

// warn takes a place as "file:line".
func (s *slips) warn(where, format string, args ...any) {
	s.report(where, Slip{Message: fmt.Sprintf(format, args...)})
}

func (s *slips) report(where string, slip Slip) {
	slip.File = where
	if colon := strings.LastIndexByte(where, ':'); colon >= 0 {
		slip.File = where[:colon]
		slip.Line, _ = strconv.Atoi(where[colon+1:])
	}
	if !slices.ContainsFunc(s.files, func(file *source) bool { return file.Path == slip.File && file.silences(slip.Line) }) {
		s.found = append(s.found, slip)
	}
}

// anyKindOf reports whether a class or one of its subclasses passes a test.
func (s *slips) anyKindOf(class *engine.Class, test func(*engine.Class) bool) bool {
	return slices.ContainsFunc(s.classes, func(other *engine.Class) bool { return other.IsA(class) && test(other) })
}

func keptOnTravel(class *engine.Class) []string {
	if !class.IsA(gameplay.PlayerStateClass) && !class.IsA(engine.ComponentClass) {
		return nil
	}
	names, _ := class.SettingValue("KeepOnTravel").([]string)
	return names
}

func (s *slips) checkKeepOnTravel(class *engine.Class) {
	for i, name := range keptOnTravel(class) {
		has := func(c *engine.Class) bool {
			return c.Layout().Property(name) != nil ||
				slices.ContainsFunc(c.Components(), func(component engine.ComponentSpec) bool { return component.Name == name })
		}
		if has(class) || slices.Contains(keptOnTravel(class.Parent()), name) {
			continue
		}
		fails := slices.ContainsFunc(s.modes, func(mode *engine.Class) bool {
			if !mode.IsA(gameplay.GameModeClass) {
				return false
			}
			used, _ := mode.SettingValue("PlayerStateClass").(*engine.Class)
			return used != nil && used.IsA(class) && !has(used) && slices.Contains(keptOnTravel(used), name)
		})
		if fails || !s.anyKindOf(class, has) {
			s.report(s.m.PlaceOf(class).In("KeepOnTravel", i+1).String(), Slip{Fails: fails, Message: fmt.Sprintf(
				"%s lists %q under KeepOnTravel, but has no such property%s",
				class.Name(), name, cmp.Or(hint(name, class.Layout().PropertyNames()), "; declare it under Properties"))})
		}
	}
}

func (s *slips) checkRPCs(class *engine.Class, client experience.Source) {
	rpcs := class.Layout().RPCs
	// A method that is spelt nearly like an RPC was probably meant for it, unless something calls it.
	spare := slices.DeleteFunc(slices.Sorted(maps.Keys(class.OwnMethods())), func(name string) bool {
		return s.called[name] || s.entryOf(class, name) != nil || slices.ContainsFunc(rpcs, func(rpc *schema.RPC) bool { return rpc.Name == name })
	})
	for _, rpc := range rpcs[len(class.Parent().Layout().RPCs):] {
		where := s.m.PlaceOf(class).In("RPCs", rpc.Name).String()
		hasMethod := s.anyKindOf(class, func(c *engine.Class) bool { return c.Method(rpc.Name) != nil })
		nearest := suggest.Nearest(rpc.Name, spare)
		switch {
		case !hasMethod && nearest != "":
			s.warn(where, "the %s RPC %s has no method; is %s:%s meant to be it?", rpc.Kind, rpc.Name, class.Name(), nearest)
		case !hasMethod && rpc.Kind == schema.ServerRPC: // the other kinds may be for clients that run no Lua
			s.warn(where, "the Server RPC %s has no method, so a call of it fails; write function %s:%[1]s()", rpc.Name, class.Name())
		case rpc.Kind == schema.ClientRPC && class.Method(rpc.Name) != nil:
			if shared, err := client.Class(class.ID()); err == nil && shared.Method(rpc.Name) == nil {
				s.warn(where, "the Client RPC %s has its method under server/, which clients lack; move it to this file", rpc.Name)
			}
		}
	}
}

// valueIn returns what an object made with values has for a property, or nil if its class lacks that.
func valueIn(class *engine.Class, values engine.Values, name string) schema.Value {
	if value, isGiven := values[name]; isGiven {
		return engine.ValueOf(value)
	}
	if p := class.Layout().Property(name); p != nil {
		return p.Default()
	}
	return schema.Value{}
}

func isTilted(rotation schema.Value) bool {
	if rotation.Kind() != schema.KindRotator {
		return false
	}
	r := rotation.Rotator()
	return math.Mod(r.Pitch, 180) != 0 || math.Mod(r.Roll, 180) != 0
}

// isBox takes an actor's own Size to be meant for its collider, as a Wall's is, unless that is given another shape.
func isBox(collider engine.ComponentSpec, actorSize schema.Value) bool {
	isSet := func(size schema.Value) bool {
		return size.Kind() == schema.KindVector && size.Vector() != geom.Vector{}
	}
	_, hasRadius := collider.Values["Radius"]
	return isSet(valueIn(collider.Class, collider.Values, "Size")) || isSet(actorSize) && !hasRadius
}

func (s *slips) checkTilt(placement experience.Placement) {
	class, isClass := s.valueOf(placement.Class).(*engine.Class)
	if !isClass {
		return
	}
	for _, part := range class.Components() {
		if !part.Class.IsA(physics.ColliderClass) || !isBox(part, valueIn(class, placement.Values, "Size")) {
			continue
		}
		const advice = "a box turns with the yaw only, so it collides as if it were level; take them out, and build a slope from steps"
		if isTilted(valueIn(class, placement.Values, "Rotation")) {
			s.warn(placement.Class.Where, "this %s has a pitch or a roll in its Rotation, but %s", class.Name(), advice)
		} else if isTilted(valueIn(part.Class, part.Values, "RelativeRotation")) && class.Module() != "" {
			s.warn(s.m.PlaceOf(class).In("Components", part.Name).String(), "%s has a pitch or a roll in its RelativeRotation, but %s", part.Name, advice)
		}
	}
}
