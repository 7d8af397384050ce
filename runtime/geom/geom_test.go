package geom

import (
	"testing"

	"pgregory.net/rapid"
)

func near(a, b Vector) bool { return a.Distance(b) < 1e-6 }

func TestEachAngleTurnsTheWayItIsDocumented(t *testing.T) {
	for _, c := range []struct {
		r        Rotator
		from, to Vector
	}{
		{Rotator{Yaw: 90}, Vector{X: 1}, Vector{Y: 1}},
		{Rotator{Pitch: 90}, Vector{X: 1}, Vector{Z: 1}},
		{Rotator{Roll: 90}, Vector{Y: 1}, Vector{Z: 1}},
	} {
		if got := c.r.Rotate(c.from); !near(got, c.to) {
			t.Errorf("%v takes %v to %v, want %v", c.r, c.from, got, c.to)
		}
	}
}

func TestLerpTakesTheShortWayRound(t *testing.T) {
	if got := (Rotator{Yaw: 170}).Lerp(Rotator{Yaw: -170}, 0.75).Yaw; got != -175 {
		t.Errorf("yaw %v, want -175", got)
	}
}

func TestTransformsComposeAndInvert(t *testing.T) {
	transforms := rapid.Custom(func(t *rapid.T) Transform {
		n := func() float64 { return float64(rapid.IntRange(-24, 24).Draw(t, "n")) * 15 }
		return Transform{Vector{n(), n(), n()}, Rotator{n(), n(), n()}}
	})
	rapid.Check(t, func(t *rapid.T) {
		parent, child := transforms.Draw(t, "parent"), transforms.Draw(t, "child")
		world, probe := parent.Apply(child), Vector{1, 2, 3}
		if !near(world.Rotation.Rotate(probe), parent.Rotation.Rotate(child.Rotation.Rotate(probe))) {
			t.Fatalf("rotations do not compose: %v", world)
		}
		back := parent.Relative(world)
		if !near(back.Location, child.Location) || !near(back.Rotation.Rotate(probe), child.Rotation.Rotate(probe)) {
			t.Fatalf("got %v back", back)
		}
	})
}
