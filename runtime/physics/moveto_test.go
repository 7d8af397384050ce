package physics

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
)

// maze has a box for each '#', in reading order. A tile is a metre, and the first has its corner at the origin.
func (s *scene) maze(rows ...string) *tiles {
	var boxes []Box
	for y, row := range rows {
		for x, tile := range row {
			if tile == '#' {
				boxes = append(boxes, Box{Center: tileAt(x, y), Size: vec(1, 1, 3)})
			}
		}
	}
	walls := add[*tiles](s, s.spawn(engine.ActorClass, "", geom.Vector{}), tilesClass, nil)
	walls.SetBoxes(boxes)
	return walls
}

func tileAt(x, y int) geom.Vector { return vec(float64(x)+0.5, float64(y)+0.5, 0) }

type bot struct {
	*gameplay.Controller
	results []string
}

func (s *scene) bot(at geom.Vector, movement values) *bot {
	b := &bot{}
	b.Controller, _ = engine.As[*gameplay.Controller](s.spawn(gameplay.AIControllerClass, "", at))
	s.must(b.Possess(s.character(at, capsule, movement).pawn))
	s.listen(&b.Object, moveCompleted, func(args []any) { b.results = append(b.results, args[0].(string)) })
	return b
}

func (s *scene) expectResults(b *bot, frames int, want ...string) {
	s.Helper()
	if s.step(frames); !slices.Equal(b.results, want) {
		s.Errorf("got %q, want %q", b.results, want)
	}
	b.results = nil
}

var winding = []string{
	"###########",
	"# #     # #",
	"# # ### # #",
	"# # # # # #",
	"#   # #   #",
	"###########",
}

func TestMoveToFindsItsWayThroughCorridorsOneTileWide(t *testing.T) {
	s := newScene(t)
	s.maze(winding...)
	b := s.bot(tileAt(1, 1), nil)
	s.must(MoveTo(b.Controller, Goal{Location: tileAt(9, 1)}))
	s.expectResults(b, 30*5, arrived)
	s.near("the pawn", b.Pawn().Location(), tileAt(9, 1), defaultAcceptance)
	s.must(MoveTo(b.Controller, Goal{Location: tileAt(5, 4)}))
	s.expectResults(b, 2, blocked)
}

func TestMoveToArrivesExactlyWhereAFloodFillSaysThatItCan(t *testing.T) {
	const side = 16
	outcomes := map[string]int{}
	for seed := range uint64(150) {
		s, d := newScene(t), dice{rand.New(rand.NewPCG(seed, 0))}
		rows := make([]string, side)
		for y := range rows {
			for x := range side {
				isEnd := x == y && (x == 1 || x == side-2)
				rows[y] += map[bool]string{true: "#", false: " "}[x%(side-1) == 0 || y%(side-1) == 0 || !isEnd && d.IntN(100) < 27]
			}
		}
		s.maze(rows...)
		flooded := map[[2]int]bool{}
		var flood func(x, y int)
		flood = func(x, y int) {
			if rows[y][x] != '#' && !flooded[[2]int{x, y}] {
				flooded[[2]int{x, y}] = true
				flood(x+1, y)
				flood(x-1, y)
				flood(x, y+1)
				flood(x, y-1)
			}
		}
		flood(1, 1)
		want := map[bool]string{true: arrived, false: blocked}[flooded[[2]int{side - 2, side - 2}]]
		speed, radius := d.between(2, 14), d.between(0.1, 0.49)
		b := s.bot(tileAt(1, 1), values{"Speed": speed})
		s.must(b.Pawn().ComponentOfClass(ColliderClass).Set("Radius", radius))
		s.must(MoveTo(b.Controller, Goal{Location: tileAt(side-2, side-2)}))
		if s.expectResults(b, 30*30, want); t.Failed() {
			t.Fatalf("seed %d, speed %v, radius %v", seed, speed, radius)
		}
		outcomes[want]++
	}
	if outcomes[arrived] < 30 || outcomes[blocked] < 30 {
		t.Errorf("too few of one kind: %v", outcomes)
	}
}

func TestPathsFollowWallsThatOpenAndClose(t *testing.T) {
	s := newScene(t)
	walls := s.maze(winding...)
	const door = 12 // between the start and the second corridor
	length := func() (total float64) {
		at := tileAt(1, 1)
		path, _ := s.FindPath(Shape{Radius: 0.4}, at, tileAt(9, 1), "")
		for _, next := range path {
			if hit, found := s.Sweep(Shape{Radius: 0.39}, at, next, Filter{}); found {
				t.Errorf("the path %v meets a wall at %v", path, hit.ImpactPoint)
			}
			total, at = total+at.Distance(next), next
		}
		return total
	}
	closed := length()
	walls.SetBoxEnabled(door, false)
	open := length()
	walls.SetBoxEnabled(door, true)
	crate := s.wall(tileAt(5, 1), vec(1, 1, 1))
	sealed := length()
	s.must(crate.Owner().SetLocation(vec(5.5, 1.5, 5)))
	if again := length(); closed != 20 || open != 14 || sealed != 0 || again != closed {
		t.Errorf("closed %v, open %v, sealed %v, closed again %v", closed, open, sealed, again)
	}
}

func TestAWalkerGoesRoundAWallThatAppears(t *testing.T) {
	s := newScene(t)
	b := s.bot(vec(0, 0, 0), nil)
	s.must(MoveTo(b.Controller, Goal{Location: vec(20, 0, 0)}))
	s.step(10)
	s.wall(vec(8, 0, 0), vec(0.05, 12, 3))
	s.expectResults(b, 30*6, arrived)
}

func TestMoveToAnActorEndsInEachWay(t *testing.T) {
	s := newScene(t)
	s.wall(vec(5, 0, 0), vec(1, 6, 3))
	b, prey, house := s.bot(vec(0, 0, 0), nil), s.bot(vec(10, 0, 0), values{"Speed": 3}), s.wall(vec(-10, 0, 0), vec(6, 6, 3))
	chase := Goal{Actor: &prey.Pawn().Actor}
	s.must(MoveTo(prey.Controller, Goal{Location: vec(10, 30, 0)}))
	s.must(MoveTo(b.Controller, chase))
	s.expectResults(b, 30*6, arrived)
	s.must(MoveTo(b.Controller, Goal{Actor: house.Owner()}))
	s.expectResults(b, 30*6, arrived)

	chase.Follow = true
	s.must(MoveTo(b.Controller, chase))
	s.expectResults(b, 30*12)
	s.near("the follower", b.Pawn().Location(), prey.Pawn().Location(), 1.1)
	StopMovement(b.Controller)
	s.expectResults(b, 0, stopped)
	s.must(MoveTo(b.Controller, chase))
	s.must(chase.Actor.Destroy())
	s.expectResults(b, 1, lost)
	s.must(MoveTo(b.Controller, Goal{}))
	s.must(b.UnPossess())
	s.expectResults(b, 1, stopped)
	if IsMoving(b.Controller) || MoveTo(b.Controller, Goal{}) == nil {
		t.Error("a controller with no pawn moves")
	}
}

func TestTwoWalkersPassHeadOn(t *testing.T) {
	s := newScene(t)
	a, b := s.bot(vec(0, 0, 0), nil), s.bot(vec(10, 0, 0), nil)
	s.must(MoveTo(a.Controller, Goal{Location: vec(10, 0, 0)}))
	s.must(MoveTo(b.Controller, Goal{Location: vec(0, 0, 0)}))
	s.expectResults(a, 30*3, arrived)
	s.expectResults(b, 0, arrived)
}

func TestAWalledInWalkerGivesUpWithoutHoldingOthersUp(t *testing.T) {
	s := newScene(t)
	s.maze("###", "# #", "###")
	prisoner, free := s.bot(tileAt(1, 1), nil), s.bot(tileAt(-2, 1), nil)
	s.must(MoveTo(prisoner.Controller, Goal{Location: vec(30, 0, 0)}))
	s.must(MoveTo(free.Controller, Goal{Location: tileAt(5, 1)}))
	s.expectResults(free, 60, arrived)
	s.expectResults(prisoner, 60, blocked)
}

// horde has 300 enemies chase 8 runners among the walls of an 80 m square.
func horde(s *scene) (enemies []*bot) {
	d := dice{rand.New(rand.NewPCG(3, 3))}
	for range 120 {
		size := vec(1, float64(2+d.IntN(6)), 3)
		if d.IntN(2) == 0 {
			size.X, size.Y = size.Y, size.X
		}
		s.wall(tileAt(d.IntN(80), d.IntN(80)), size)
	}
	anywhere := func() geom.Vector { return tileAt(d.IntN(80), d.IntN(80)) }
	var runners []*bot
	for range 8 {
		b := s.bot(anywhere(), nil)
		s.must(b.Pawn().ComponentOfClass(ColliderClass).Set("Channel", "Runner"))
		run := func([]any) { s.must(MoveTo(b.Controller, Goal{Location: anywhere()})) }
		s.listen(&b.Object, moveCompleted, run)
		run(nil)
		runners = append(runners, b)
	}
	for i := range 300 {
		b := s.bot(anywhere(), values{"Speed": 3})
		// The runners are never pinned down, so that the chase goes on.
		s.must(b.Pawn().ComponentOfClass(ColliderClass).Set("Responses", map[string]any{"Runner": "Ignore"}))
		s.must(MoveTo(b.Controller, Goal{Actor: &runners[i%8].Pawn().Actor, Follow: true}))
		enemies = append(enemies, b)
	}
	return enemies
}

func TestAHordeKeepsMoving(t *testing.T) {
	s := newScene(t)
	enemies, moving := horde(s), 0
	s.step(150)
	for _, b := range enemies {
		if b.Pawn().ComponentOfClass(CharacterMovementClass).Get("Velocity").Vector().Length() > 2 {
			moving++
		}
	}
	if moving < 260 {
		t.Errorf("only %d of %d are on their way", moving, len(enemies))
	}
}

func BenchmarkFrameOf300EnemiesChasing8(b *testing.B) {
	s := newScene(b)
	horde(s)
	s.step(60)
	b.ReportAllocs()
	for b.Loop() {
		s.step(1)
	}
}
