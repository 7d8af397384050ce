package physics

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/vectors"
)

var capsule = values{"Radius": 0.4, "Height": 2}

func (s *scene) character(at geom.Vector, body, movement values) *CharacterMovement {
	a := s.spawn(gameplay.PawnClass, "", at)
	add[*Collider](s, a, ColliderClass, body)
	return add[*CharacterMovement](s, a, CharacterMovementClass, movement)
}

func (s *scene) hold(c *CharacterMovement, direction geom.Vector, frames int) geom.Vector {
	for range frames {
		c.AddMovementInput(direction)
		s.step(1)
	}
	return c.Owner().Location()
}

func TestACharacterSlidesOverTheSeamsOfAWallAndStopsInACorner(t *testing.T) {
	for _, body := range []values{capsule, {"Size": vec(0.8, 0.8, 2)}} {
		s := newScene(t)
		for x := range 20 {
			s.wall(vec(float64(x), 1.5, 0), vec(1, 1, 3))
		}
		s.wall(vec(15.5, 0, 0), vec(1, 9, 3))
		c := s.character(vec(0, 0, 0), body, values{"FaceMovement": false})
		from := s.hold(c, vec(1, 1, 0), 30)
		s.near("a second along the wall", s.hold(c, vec(1, 1, 0), 30).Sub(from), vec(6/math.Sqrt2, 0, 0), 0.01)
		s.near("the corner", s.hold(c, vec(1, 1, 0), 90), vec(14.6, 0.6, 0), 0.01)
	}
}

func TestACharacterJumpsAndLands(t *testing.T) {
	s := newScene(t)
	c := s.character(vec(0, 0, 0), capsule, values{"JumpSpeed": 10})
	var landings []float64
	s.listen(&c.Object, landedEvent, func(args []any) { landings = append(landings, args[0].(float64)) })
	c.Jump()
	s.step(7)
	c.Jump()
	s.step(8)
	if s.near("the top", c.Owner().Location(), vec(0, 0, 2.5), 1e-9); c.IsOnGround() {
		t.Error("it is on the ground in mid-air")
	}
	if s.step(30); !c.IsOnGround() || len(landings) != 1 || math.Abs(landings[0]-10) > 0.7 {
		t.Errorf("on the ground: %v, landings: %v", c.IsOnGround(), landings)
	}
}

func TestACharacterClimbsStairsButNotALedgeAndFallsOffTheEnd(t *testing.T) {
	for _, speed := range []float64{1, 6} {
		s := newScene(t)
		s.wall(vec(0, 0, -1.5), vec(20, 20, 1))
		for step := range 4 {
			s.wall(vec(2.5+float64(step), 0, -1), vec(1, 2, 0.5*float64(step+1)))
		}
		s.wall(vec(0, 3, -1), vec(2, 2, 0.8))
		c := s.character(vec(0, 0, 0.5), capsule, values{"Speed": speed, "FloorHeight": math.Inf(-1)})
		s.near("the ledge", s.hold(c, vec(0, 1, 0), 90), vec(0, 1.6, 0), 0.02)
		s.must(c.Owner().SetLocation(vec(0, 0, 0)))
		s.near("the top stair", s.hold(c, vec(1, 0, 0), int(5.6/speed*30)), vec(5.4, 0, 1), 0.25)
		for c.Owner().Location().X > 1 && c.IsOnGround() {
			s.hold(c, vec(-1, 0, 0), 1)
		}
		if at := c.Owner().Location(); !c.IsOnGround() || at.Z > 0.01 {
			t.Errorf("at %v m/s it left the stairs at %v", speed, at)
		}
		if at := s.hold(c, vec(-1, 0, 0), int(12/speed*30)+60); at.Z > -5 {
			t.Errorf("it did not fall off the edge: %v", at)
		}
	}
}

func TestCharactersSpawnedInOnePlaceOrInAWallComeApart(t *testing.T) {
	s := newScene(t)
	a, b := s.character(vec(0, 0, 0), capsule, nil), s.character(vec(0, 0, 0), capsule, nil)
	s.wall(vec(10, 0, 1), vec(4, 40, 2))
	walled := s.character(vec(10.5, 0, 0), values{}, nil)
	s.step(3)
	if apart := a.Owner().Location().Distance(b.Owner().Location()); math.Abs(apart-0.8) > 0.01 {
		t.Errorf("they are %v apart", apart)
	}
	s.near("the one in the wall", walled.Owner().Location(), vec(12.5, 0, 0), 0.01)
}

func TestNoInputOrImpulseTakesACharacterIntoAWall(t *testing.T) {
	for seed := range uint64(10) {
		s, d := newScene(t), dice{rand.New(rand.NewPCG(seed, 0))}
		for _, side := range []geom.Vector{{X: 10}, {X: -10}, {Y: 10}, {Y: -10}} {
			s.wall(side, vec(0.05+2.2*math.Abs(side.Y), 0.05+2.2*math.Abs(side.X), 100))
		}
		for range 25 {
			at := geom.Rotator{Yaw: d.between(0, 360)}.Forward().Scale(d.between(4, 10))
			c := s.collider("", at.Add(vec(0, 0, d.between(-1.5, 2))), values{"Size": vec(d.between(0.1, 3), d.between(0.1, 3), d.between(0.1, 2))})
			s.must(c.Owner().SetRotation(geom.Rotator{Yaw: d.between(0, 360)}))
		}
		all := []*CharacterMovement{s.character(vec(0, 0, 0), capsule, nil), s.character(vec(1, 0, 0), capsule, nil)}
		var heading geom.Vector
		for frame := range 900 {
			if frame%20 == 0 {
				heading = d.place()
				all[0].Jump()
				s.must(all[1].AddImpulse(vectors.Flat(d.place()).Scale(d.between(0, 2))))
			}
			all[0].AddMovementInput(heading)
			s.hold(all[1], heading, 1)
			for _, c := range all {
				at := c.Owner().Location()
				inside := s.Overlap(Shape{Radius: 0.399, Height: 1.998}, at, Filter{Ignore: []*engine.Actor{c.Owner()}})
				if len(inside) > 0 || max(math.Abs(at.X), math.Abs(at.Y)) > 10 {
					t.Fatalf("seed %d, frame %d: it is at %v, inside %+v", seed, frame, at, inside)
				}
			}
		}
	}
}
