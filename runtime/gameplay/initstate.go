package gameplay

import "github.com/gamehost/gamehost/runtime/engine"

// InitState is how far a component of a pawn has come in getting ready.
type InitState uint8

// The init states, in order.
const (
	NotSpawned InitState = iota
	Spawned
	DataAvailable
	DataInitialized
	GameplayReady
)

func (s InitState) String() string {
	return [...]string{"None", "Spawned", "DataAvailable", "DataInitialized", "GameplayReady"}[s]
}

// PawnExtension is the go-between that takes a pawn's components through the init states together,
// so that they need not know each other. Every pawn has one.
//
// A component takes part if it has CanChangeInitState or OnInitStateChanged. None passes
// DataAvailable until the pawn has what it depends on, and none goes on to a later state until all
// have reached the one before.
type PawnExtension struct {
	engine.Component
	pawn     *Pawn
	state    InitState
	members  map[*engine.Component]InitState
	retry    *engine.Handle
	checking bool
}

func declarePawnExtension() {
	PawnExtensionClass = engine.MustClass(engine.ClassSpec{
		Name: "PawnExtension", Parent: engine.ComponentClass, New: func() engine.Instance { return new(PawnExtension) },
	})
}

func (p *Pawn) addExtension() error {
	engine.Service(p.World(), watchPawnParts)
	c, err := p.AddComponent(engine.ComponentSpec{Class: PawnExtensionClass})
	if err == nil {
		p.extension, _ = engine.As[*PawnExtension](c)
		p.extension.pawn, p.extension.members = p, map[*engine.Component]InitState{}
	}
	return err
}

type pawnWatcher struct{}

func watchPawnParts(w *engine.World) *pawnWatcher {
	w.Observe(engine.Observer{Begun: func(o *engine.Object) {
		if host := o.HostActor(); host != nil && host.IsA(PawnClass) {
			pawn, _ := engine.As[*Pawn](host)
			pawn.checkInitState()
		}
	}})
	return &pawnWatcher{}
}

// IsReady reports whether the pawn has had its OnPawnReady.
func (p *Pawn) IsReady() bool { return p.extension != nil && p.extension.state == GameplayReady }

// State returns the init state of a component that takes part, or with nil that of the pawn as a whole.
func (x *PawnExtension) State(c *engine.Component) InitState {
	if c == nil {
		return x.state
	}
	return x.members[c]
}

func (p *Pawn) checkInitState() {
	x := p.extension
	if x == nil || x.checking || !x.IsValid() || !p.HasBegunPlay() {
		return
	}
	wasReady := p.IsReady()
	x.checking = true
	for x.advance() {
	}
	x.checking = false
	if !wasReady && p.IsReady() {
		p.Call("OnPawnReady")
		p.checkInitState() // for components that it added
	}
}

// advance moves whoever can one state on, and reports whether anyone did.
func (x *PawnExtension) advance() (moved bool) {
	if x.pawn.IsEnding() {
		return false
	}
	slowest := GameplayReady
	for _, c := range x.pawn.Components() {
		if !c.HasBegunPlay() || !c.HasMethod("CanChangeInitState") && !c.HasMethod("OnInitStateChanged") {
			continue
		}
		if _, known := x.members[c]; !known {
			x.members[c] = NotSpawned
			c.Own(func() { delete(x.members, c) })
		}
		moved = x.advanceMember(c) || moved
		if c.IsValid() {
			slowest = min(slowest, x.members[c])
		}
	}
	if x.state < slowest && x.isOpen(x.state+1) {
		x.state++
		moved = true
	}
	return moved
}

// isOpen reports whether anyone may enter a state.
func (x *PawnExtension) isOpen(next InitState) bool {
	return next <= x.state || next == x.state+1 && (next != DataAvailable || x.pawn.hasDependencies())
}

func (x *PawnExtension) advanceMember(c *engine.Component) bool {
	next := x.members[c] + 1
	if next > GameplayReady || !x.isOpen(next) {
		return false
	}
	if can, ok := c.Call("CanChangeInitState", next.String()); can == false || !ok {
		if !x.retry.IsActive() {
			x.retry = x.NextTick(engine.Notify(func(x *PawnExtension) { x.pawn.checkInitState() }))
		}
		return false
	}
	if c.IsValid() {
		x.members[c] = next
		c.Call("OnInitStateChanged", next.String())
	}
	return true
}

func (p *Pawn) hasDependencies() bool {
	g := GameOf(p.World())
	return g != nil && g.load != 0 && p.Read(pawnHasBeenPossessed).Bool() &&
		(p.PlayerState() != nil || !p.Read(pawnHasPlayerState).Bool()) &&
		(p.Controller() != nil || p.LocalRole() != engine.AutonomousProxy)
}
