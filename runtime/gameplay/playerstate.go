package gameplay

import (
	"errors"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// PlayerState is what every machine knows of one player or bot.
type PlayerState struct {
	engine.Actor
	listed bool
	// travelValues came from the last world, and no component has taken them yet.
	travelValues engine.Values
	// valuesBeforeUnload are those that PrepareForTravel noted.
	valuesBeforeUnload engine.Values
}

var (
	statePlayerName, statePlayerID, statePawn, statePawnDataName *schema.Property
	stateIsSpectator, stateIsBot, stateIsConnected               *schema.Property
)

func declarePlayerState() {
	PlayerStateClass = engine.MustClass(engine.ClassSpec{
		Name: "PlayerState", Parent: engine.ActorClass, New: func() engine.Instance { return new(PlayerState) },
		Values:   engine.Values{"AlwaysRelevant": true, "ReplicateMovement": false, "CollisionEnabled": false},
		Settings: []engine.Setting{engine.NamesSetting("KeepOnTravel")},
		Properties: []schema.Property{
			{Name: "PlayerName", Type: stringType, Replicate: schema.All},
			{Name: "PlayerId", Type: intType, Replicate: schema.All, ReadOnly: setByEngine},
			{Name: "Score", Type: floatType, Replicate: schema.All},
			{Name: "Pawn", Type: refType, Replicate: schema.All, ReadOnly: "call the controller's Possess"},
			{Name: "PawnDataName", Type: stringType, Replicate: schema.All, ReadOnly: "call SetPawnData"},
			{Name: "IsSpectator", Type: boolType, Replicate: schema.All, ReadOnly: "call the GameMode's SetSpectator"},
			{Name: "IsBot", Type: boolType, Replicate: schema.All, ReadOnly: setByEngine},
			{Name: "IsConnected", Type: &schema.Type{Kind: schema.KindBool, Default: schema.Bool(true)}, Replicate: schema.All, ReadOnly: setByEngine},
		},
		Always: map[string]engine.Method{
			"PreRegisterAllComponents": engine.Notify(func(s *PlayerState) { s.BeforeComponentRegisters(s.unpackComponent) }),
			"PostInitializeComponents": engine.Func(func(s *PlayerState, _ []any) (any, error) {
				if s.HasAuthority() {
					s.setListed(true)
				}
				return nil, s.checkKeptNames()
			}),
			"PostNetInit": engine.Notify(func(s *PlayerState) { s.setListed(true) }),
			"Destroyed":   engine.Notify(func(s *PlayerState) { s.setListed(false) }),
		},
	})
	c := PlayerStateClass
	statePlayerName, statePlayerID, statePawn = slot(c, "PlayerName"), slot(c, "PlayerId"), slot(c, "Pawn")
	statePawnDataName, stateIsSpectator = slot(c, "PawnDataName"), slot(c, "IsSpectator")
	stateIsBot, stateIsConnected = slot(c, "IsBot"), slot(c, "IsConnected")
}

func (s *PlayerState) setListed(listed bool) {
	g := GameOf(s.World())
	if s.listed == listed {
		return
	}
	if s.listed = listed; g == nil || g.state == nil || !g.state.IsValid() {
		return
	}
	g.state.listPlayers()
	if listed {
		g.state.Broadcast("OnPlayerAdded", s.Self())
	} else {
		g.state.Broadcast("OnPlayerRemoved", s.Self())
	}
}

// PlayerName returns the name that the player goes by.
func (s *PlayerState) PlayerName() string { return s.Read(statePlayerName).Text() }

// PlayerID returns a number that no other player of this game has had, and that rises with each join.
func (s *PlayerState) PlayerID() int { return s.Read(statePlayerID).Int() }

// Pawn returns the pawn that the player possesses, or nil.
func (s *PlayerState) Pawn() *Pawn { return engine.RefAs[*Pawn](&s.Object, statePawn) }

// PawnData returns what the player's next pawn is made from, or nil.
func (s *PlayerState) PawnData() (*PawnData, error) {
	g := GameOf(s.World())
	if g == nil || g.load == 0 {
		return nil, nil
	}
	return g.pawnDataNamed(s.Read(statePawnDataName).Text())
}

// SetPawnData makes the player's next pawn come from the PawnData that a module returns.
// An empty name goes back to the experience's.
func (s *PlayerState) SetPawnData(module string) error {
	g := GameOf(s.World())
	if !s.HasAuthority() || g == nil {
		return errors.New("only the server can choose a player's PawnData")
	}
	if _, err := g.pawnDataNamed(module); err != nil {
		return err
	}
	return s.Write(statePawnDataName, schema.String(gamefiles.DottedName(module)))
}
