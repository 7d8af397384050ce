package physics

import (
	"testing"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/internal/prediction"
)

// act does something on the client at once, and on the server before the same move, unless that refuses.
func (m *match) act(isRefused bool, do func(*CharacterMovement) error) {
	var action *prediction.Action
	hasArrived := false
	arrive := func() {
		if hasArrived {
			return
		}
		hasArrived = true
		prediction.Of(m.real.Owner()).Schedule(action.Command, func() {
			if isRefused {
				m.down.send(action.Refuse)
			} else {
				m.server.must(do(m.real))
			}
		}, func() { m.server.Error("the action was dropped") })
	}
	action = prediction.Of(m.proxy.Owner()).NewAction(func() { m.up.riders = append(m.up.riders, arrive) })
	action.Run(func() { m.client.must(do(m.proxy)) })
}

func dash(c *CharacterMovement) error { return c.AddImpulse(vec(0, 20, 0)) }

func speedOf(speed float64) func(*CharacterMovement) error {
	return func(c *CharacterMovement) error { return c.Set("Speed", speed) }
}

func TestPredictedActionsKeepTheirPlaceAmongTheMovesOnALossyLink(t *testing.T) {
	blink := func(c *CharacterMovement) error {
		return c.Owner().Set("Location", c.Owner().Location().Add(vec(0, 3, 0)))
	}
	for seed := range uint64(10) {
		m, alone := newMatch(t, seed, 0.15, 0.1), newScene(t)
		twin := alone.character(geom.Vector{}, capsule, nil)
		m.hold(geom.Vector{}, 30)
		for range 5 {
			for _, do := range []func(*CharacterMovement) error{dash, speedOf(12), blink, speedOf(3)} {
				m.act(false, do)
				alone.must(do(twin))
				for range 3 {
					m.hold(vec(1, 0, 0), 1)
					m.client.near("the predicted pawn", m.proxy.Owner().Location(), alone.hold(twin, vec(1, 0, 0), 1), 1e-9)
				}
			}
		}
		m.expectAgreement()
		if n := m.proxy.Get("Corrections").Int(); n != 0 || t.Failed() {
			t.Fatalf("seed %d: %d corrections, the last of %s", seed, n, m.proxy.Get("LastCorrected"))
		}
	}
}

func TestARefusedActionIsTakenBackAndALaterOneIsNot(t *testing.T) {
	m := newMatch(t, 1, 0.15, 0)
	m.hold(geom.Vector{}, 30)
	m.act(true, dash)
	m.hold(geom.Vector{}, 3)
	if y := m.proxy.Owner().Location().Y; y < 1 {
		t.Errorf("the dash has gone %v m", y)
	}
	m.act(true, speedOf(1))
	m.hold(geom.Vector{}, 5)
	m.act(false, func(c *CharacterMovement) error { return c.Set("Gravity", 5) })
	m.hold(geom.Vector{}, 7)
	m.client.near("the pawn", m.proxy.Owner().Location(), geom.Vector{}, 0)
	if speed, gravity := m.proxy.Get("Speed").Float(), m.proxy.Get("Gravity").Float(); speed != 6 || gravity != 5 {
		t.Errorf("Speed is %v and Gravity %v", speed, gravity)
	}
	m.expectAgreement()
}

func TestAClientChangesItsStateOnlyInsideAnAction(t *testing.T) {
	m := newMatch(t, 1, 0, 0)
	m.hold(geom.Vector{}, 5)
	m.act(false, dash)
	if dash(m.proxy) == nil || speedOf(9)(m.proxy) == nil {
		t.Error("it was allowed afterwards")
	}
}

func TestACorrectionIsCountedOnceAndSmoothedOnlyOnTheScreen(t *testing.T) {
	m := newMatch(t, 1, 0.1, 0)
	m.hold(geom.Vector{}, 30)
	m.server.must(m.real.Owner().SetLocation(vec(2, 0, 0)))
	shown := func() float64 {
		defer prediction.Show(m.client.world)()
		return m.proxy.Owner().Location().X
	}
	last := 0.0
	for range 45 {
		m.hold(geom.Vector{}, 1)
		if x := m.proxy.Owner().Location().X; x != 0 && x != 2 || shown() < last || shown() > last+0.7 {
			t.Fatalf("it is at %v, and shown at %v after %v", x, shown(), last)
		}
		last = shown()
	}
	for _, c := range []*CharacterMovement{m.proxy, m.real} {
		if n, name := c.Get("Corrections").Int(), c.Get("LastCorrected").Text(); last != 2 || n != 1 || name != "Location" {
			t.Errorf("shown at %v after %d corrections of %q", last, n, name)
		}
	}
}
