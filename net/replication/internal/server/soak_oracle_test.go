package server

import (
	"strings"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

func ownedBy(a *engine.Actor, pc *controller) bool {
	for a.Owner() != nil {
		a = a.Owner()
	}
	return a == &pc.Actor
}

// standing is "yes", "no" or "far".
func (s *soak) standing(a *engine.Actor, pc *controller, depth int) string {
	settings := a.Settings()
	switch {
	case depth == 64, s.group.Contains(a) && !s.admitted[pc.Name()], a.Class().Name() == "Ghost" && a.Get("Shy").Text() == pc.Name():
		return "no"
	case settings.AlwaysRelevant || ownedBy(a, pc):
		return "yes"
	case settings.NetUseOwnerRelevancy && a.Owner() != nil:
		return s.standing(a.Owner(), pc, depth+1)
	case settings.OnlyRelevantToOwner:
		return "no"
	case a.AttachParent() != nil:
		return s.standing(a.AttachParent(), pc, depth+1)
	case a.Hidden() && !a.CollisionEnabled():
		return "no"
	case a.Location().Distance(pc.Location()) <= settings.NetCullDistance:
		return "yes"
	default:
		return "far"
	}
}

func maySee(o *engine.Object, p *schema.Property, pc *controller) bool {
	a := o.HostActor()
	switch p.Replicate {
	case schema.All:
		return true
	case schema.OwnerOnly:
		return ownedBy(a, pc)
	case schema.SkipOwner:
		return !ownedBy(a, pc)
	case schema.AutonomousOnly:
		return ownedBy(a, pc) && a.RemoteRole() == engine.AutonomousProxy
	case schema.Team:
		return a.Team() != 0 && a.Team() == pc.Team()
	case schema.Custom:
		return o.Get("Friend").Text() == pc.Name()
	default:
		return false
	}
}

func objectsOf(a *engine.Actor) []*engine.Object {
	objects := []*engine.Object{&a.Object}
	for _, c := range a.Components() {
		objects = append(objects, &c.Object)
	}
	return objects
}

func eachText(v schema.Value, visit func(string)) {
	if c := v.Collection(); c != nil {
		for i := range c.Len() {
			visit(c.At(i).Text())
		}
	} else {
		visit(v.Text())
	}
}

// noteRights records what each player may be sent in the coming frame. A far actor may linger or sleep.
func (s *soak) noteRights() {
	actors := s.match.actors("Actor")
	for _, p := range s.players {
		if s.mayKnow[p.name] == nil {
			s.mayKnow[p.name] = map[string]bool{}
		}
		known := s.mayKnow[p.name]
		for _, a := range actors {
			if !a.Settings().Replicates || s.standing(a, p.controller, 0) == "no" {
				continue
			}
			for _, o := range objectsOf(a) {
				for _, property := range o.Layout().Properties {
					if kind := property.Type.Kind; (kind == schema.KindString || kind == schema.KindList) && maySee(o, property, p.controller) {
						eachText(o.Read(property), func(text string) {
							if text != "" {
								known[text] = true
							}
						})
					}
				}
			}
		}
	}
}

func (s *soak) checkSecrets(c *guest) {
	for _, text := range markers.FindAllString(c.driver.Received(), -1) {
		if s.secrets++; !s.mayKnow[c.name][text] {
			s.fail("%s received %s, which it may never have seen", c.name, text)
		}
	}
}

func (s *soak) checkWorld(c *guest) {
	pc, held := c.player.controller, 0
	if c.version != s.version {
		s.fail("%s runs version %d, and the server %d", c.name, c.version, s.version)
	}
	for _, a := range s.match.actors("Actor") {
		twin, standing := c.find(a.Name()), s.standing(a, pc, 0)
		if !a.Settings().Replicates {
			standing = "no"
		}
		asleep := a.Settings().NetDormancy >= engine.DormantAll
		if twin == nil && standing == "yes" || twin != nil && (standing == "no" || standing == "far" && !asleep) {
			s.fail("%s: whether %s is relevant is %q, and whether it is held %v", c.name, a.Name(), standing, twin != nil)
		}
		if twin != nil {
			held++
			s.checkActor(c, a, twin)
		}
	}
	if s.coverage.actors += held; held != len(c.actors("Actor")) {
		s.fail("%s holds %d actors, want %d", c.name, len(c.actors("Actor")), held)
	}
}

func (s *soak) checkActor(c *guest, a, twin *engine.Actor) {
	pc := c.player.controller
	if autonomous := ownedBy(a, pc) && a.RemoteRole() == engine.AutonomousProxy; autonomous != (twin.LocalRole() == engine.AutonomousProxy) {
		s.fail("%s has %s as %s", c.name, a.Name(), twin.LocalRole())
	}
	// An attached actor adds up the rounding of its parents' turns, over the length of its arm.
	if tolerance := 0.01; a.Settings().ReplicateMovement && twin.AttachParent() == nil &&
		(twin.Location().Distance(a.Location()) > tolerance || twin.Rotation().Forward().Distance(a.Rotation().Forward()) > tolerance) {
		s.fail("%s has %s at %v, want %v", c.name, a.Name(), twin.Transform(), a.Transform())
	}
	if len(twin.Components()) != len(a.Components()) {
		s.fail("%s has %d components on %s, want %d", c.name, len(twin.Components()), a.Name(), len(a.Components()))
	}
	for _, o := range objectsOf(a) {
		copied := &twin.Object
		if o.AsComponent() != nil {
			if twin.Component(o.Name()) == nil {
				s.fail("%s lacks %s.%s", c.name, a.Name(), o.Name())
			}
			copied = &twin.Component(o.Name()).Object
		}
		for _, p := range o.Layout().Properties {
			if kind := p.Type.Kind; p.Replicate == schema.NotReplicated || kind == schema.KindVector || kind == schema.KindRotator {
				continue
			}
			wanted := p.Default()
			if maySee(o, p, pc) {
				wanted = o.Read(p)
			}
			if got, wanted := showFor(c, copied.Get(p.Name)), showFor(c, wanted); got != wanted {
				s.fail("%s has %s in %s.%s.%s, want %s", c.name, got, a.Name(), o.Name(), p.Name, wanted)
			}
		}
	}
}

// showFor shows a Ref to an actor that the client lacks as nil.
func showFor(c *guest, v schema.Value) string {
	if target, isRef := v.Ref().(engine.Instance); isRef {
		if host := target.Base().HostActor(); c.find(host.Name()) != nil {
			return host.Name() + "." + target.Name()
		}
		return "nil"
	}
	items := v.Collection()
	if items == nil {
		return show(v)
	}
	shown := make([]string, items.Len())
	for i := range shown {
		shown[i] = show(items.KeyAt(i)) + "=" + showFor(c, items.At(i))
	}
	return "{" + strings.Join(shown, " ") + "}"
}

func (s *soak) checkCalls(c *guest) {
	r := s.radioOf(c)
	s.checkOrder(c.name+" ran", r.ranTold, r.told, r.sureTold)
	s.checkOrder("for "+c.name+" the server ran", r.ranAsked, r.asked, r.sureAsked)
}

// checkOrder wants the calls in order, at most once each, and exactly once from sure on.
func (s *soak) checkOrder(who string, ran, made []string, sure int) {
	rest := ran
	for i, call := range made {
		if len(rest) > 0 && rest[0] == call {
			rest = rest[1:]
		} else if i >= sure {
			s.fail("%s %v, want %v with all from %s on", who, ran, made, made[sure])
		}
	}
	if s.calls += len(ran); len(rest) > 0 {
		s.fail("%s %v, but the calls were %v", who, ran, made)
	}
}
