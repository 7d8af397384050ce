package gameplay

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// PawnData says what a player's pawn is made of. Every field is optional.
type PawnData struct {
	PawnClass   *engine.Class
	InputConfig *InputConfig
	CameraMode  *engine.Class
	// Grants are given to each pawn that takes this data.
	Grants []Grant
}

// Grant is something that PawnData gives a pawn, such as a set of abilities.
type Grant interface {
	// Key is equal for two grants that give the same, so that a reload can leave one in place.
	Key() string
	// Give runs on every machine, and returns what takes it back.
	Give(pawn *Pawn) (takeBack func(), err error)
}

// Pawn is an actor that a controller can possess.
type Pawn struct {
	engine.Actor
	data      *PawnData
	granted   []granted
	extension *PawnExtension
	// fromRestart marks a pawn that RestartPlayer made.
	fromRestart bool
}

type granted struct {
	key      string
	takeBack func()
}

var pawnController, pawnPlayerState, pawnDataName, pawnHasBeenPossessed, pawnHasPlayerState *schema.Property

func declarePawn() {
	check := engine.Notify((*Pawn).checkInitState)
	PawnClass = engine.MustClass(engine.ClassSpec{
		Name: "Pawn", Parent: engine.ActorClass, New: func() engine.Instance { return new(Pawn) },
		Values: engine.Values{"NetPriority": 3},
		Properties: []schema.Property{
			{Name: "Controller", Type: refType, Replicate: schema.All, ReadOnly: "call the controller's Possess"},
			{Name: "PlayerState", Type: refType, Replicate: schema.All, ReadOnly: "call the controller's Possess"},
			{Name: "PawnDataName", Type: stringType, Replicate: schema.All, ReadOnly: "call the PlayerState's SetPawnData"},
			// These two tell a client what it has to wait for before OnPawnReady.
			{Name: "HasBeenPossessed", Type: boolType, Replicate: schema.All, ReadOnly: setByEngine},
			{Name: "HasPlayerState", Type: boolType, Replicate: schema.All, ReadOnly: setByEngine},
		},
		Always: map[string]engine.Method{
			"PreInitializeComponents": engine.Func(func(p *Pawn, _ []any) (any, error) { return nil, p.addExtension() }),
			"PostInitializeComponents": engine.Notify(func(p *Pawn) {
				if p.HasAuthority() && !p.fromRestart {
					p.refreshData()
				}
			}),
			"PostNetInit":            engine.Notify((*Pawn).refreshData),
			"OnRep_Controller":       check,
			"OnRep_PlayerState":      check,
			"OnRep_HasBeenPossessed": check,
			"OnRep_HasPlayerState":   check,
			"Destroyed": engine.Notify(func(p *Pawn) {
				if c := p.Controller(); c != nil && p.HasAuthority() && c.HasAuthority() && !p.World().IsEnding() {
					c.release()
					// Its OnUnPossess may have given it another pawn.
					if c.IsA(AIControllerClass) && c.Setting("DestroyWithPawn") == true && c.Pawn() == nil {
						c.End(engine.Destroyed)
					}
				}
			}),
		},
	})
	pawnController, pawnPlayerState = slot(PawnClass, "Controller"), slot(PawnClass, "PlayerState")
	pawnDataName, pawnHasBeenPossessed = slot(PawnClass, "PawnDataName"), slot(PawnClass, "HasBeenPossessed")
	pawnHasPlayerState = slot(PawnClass, "HasPlayerState")
}

// Controller returns who possesses the pawn, or nil. A client knows only its own controller.
func (p *Pawn) Controller() *Controller { return engine.RefAs[*Controller](&p.Object, pawnController) }

// PlayerState returns the state of the player or bot who possesses the pawn, or nil.
func (p *Pawn) PlayerState() *PlayerState {
	return engine.RefAs[*PlayerState](&p.Object, pawnPlayerState)
}

// IsLocallyControlled reports whether the pawn's controller makes its decisions on this machine.
func (p *Pawn) IsLocallyControlled() bool {
	c := p.Controller()
	return c != nil && c.IsLocalController()
}

// PawnData returns what the pawn was made from, or nil.
func (p *Pawn) PawnData() *PawnData { return p.data }

func (p *Pawn) setController(c *Controller, state *PlayerState) {
	p.Store(pawnController, c)
	p.Store(pawnPlayerState, state)
	p.Store(pawnHasPlayerState, state != nil)
	p.SetAutonomous(c != nil && !c.IsLocalController())
}

// refreshData finds the pawn's data in the loaded experience. A pawn of another class than the data's has none.
func (p *Pawn) refreshData() {
	g := GameOf(p.World())
	if g == nil || g.load == 0 {
		return
	}
	if g.mode != nil {
		if g.mode.replaceIfOutdated(p); p.IsEnding() {
			return
		}
	}
	data, err := g.pawnDataNamed(p.Read(pawnDataName).Text())
	if err != nil {
		p.Engine().Report(&p.Object, "PawnData", err)
	}
	if data != nil && data.PawnClass != nil && !p.IsA(data.PawnClass) {
		data = nil
	}
	p.data = data
	p.matchGrants()
	p.checkInitState()
}

func (p *Pawn) matchGrants() {
	var wanted []Grant
	if p.data != nil {
		wanted = p.data.Grants
	}
	same := 0
	for same < min(len(wanted), len(p.granted)) && wanted[same].Key() == p.granted[same].key {
		same++
	}
	for last := len(p.granted) - 1; last >= same; last-- {
		takeBack := p.granted[last].takeBack
		p.granted = p.granted[:last]
		takeBack()
	}
	for _, grant := range wanted[same:] {
		takeBack, err := grant.Give(p)
		if err != nil {
			p.Engine().Report(&p.Object, "PawnData", err)
			return
		}
		p.granted = append(p.granted, granted{grant.Key(), takeBack})
	}
}
