package gameplay

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// GameState is what every machine knows of the match.
type GameState struct {
	engine.Actor
}

var stateMatchState, stateHasBegunPlay, statePlayerArray *schema.Property

func declareGameState() {
	GameStateClass = engine.MustClass(engine.ClassSpec{
		Name: "GameState", Parent: engine.ActorClass, New: func() engine.Instance { return new(GameState) },
		Values: engine.Values{"AlwaysRelevant": true, "ReplicateMovement": false, "NetPriority": 10, "CollisionEnabled": false},
		Properties: []schema.Property{
			{Name: "MatchState", Type: &schema.Type{Kind: schema.KindEnum, Values: MatchStates()}, Replicate: schema.All,
				ReadOnly: "call the GameMode's StartMatch, EndMatch or SetMatchState"},
			{Name: "WorldHasBegunPlay", Type: boolType, Replicate: schema.All, ReadOnly: "the GameMode's StartPlay sets it"},
			{Name: "PlayerArray", Type: &schema.Type{Kind: schema.KindList, Of: refType},
				ReadOnly: "copy it into a table of your own to sort or change it"},
			timeDilationProperty(),
		},
		Events: []string{"OnMatchStateChanged", "OnPlayerAdded", "OnPlayerRemoved"},
		Always: map[string]engine.Method{
			"PostInitProperties": engine.Notify(func(s *GameState) {
				if g := GameOf(s.World()); g != nil && (g.state == nil || !g.state.IsValid()) {
					g.state = s
					s.MarkEssential()
					s.listPlayers()
					s.applyTimeDilation()
				}
			}),
			"OnRep_MatchState":        engine.Notify((*GameState).announceMatchState),
			"OnRep_WorldHasBegunPlay": engine.Notify((*GameState).followServerIntoPlay),
			"OnRep_WorldTimeDilation": engine.Notify((*GameState).applyTimeDilation),
		},
	})
	stateMatchState, stateHasBegunPlay = slot(GameStateClass, "MatchState"), slot(GameStateClass, "WorldHasBegunPlay")
	statePlayerArray = slot(GameStateClass, "PlayerArray")
	stateTimeDilation = slot(GameStateClass, "WorldTimeDilation")
}

func (s *GameState) followServerIntoPlay() {
	if s.Read(stateHasBegunPlay).Bool() {
		s.World().BeginPlay()
	}
}

// MatchState returns the stage of the match.
func (s *GameState) MatchState() MatchState { return MatchState(s.Read(stateMatchState).Text()) }

func (s *GameState) announceMatchState() { s.Broadcast("OnMatchStateChanged", string(s.MatchState())) }

// ServerTime returns the server's world time, as well as this machine knows it.
func (s *GameState) ServerTime() float64 {
	if clock, ok := s.Engine().NetDriver().(interface{ ServerTime() float64 }); ok {
		return clock.ServerTime()
	}
	return s.World().Time()
}

// Players returns the state of every player and bot, in join order.
func (s *GameState) Players() []*PlayerState {
	var players []*PlayerState
	for _, a := range s.World().Actors(PlayerStateClass) {
		if state, _ := engine.As[*PlayerState](a); state.listed {
			players = append(players, state)
		}
	}
	slices.SortStableFunc(players, func(a, b *PlayerState) int { return cmp.Compare(a.PlayerID(), b.PlayerID()) })
	return players
}

func (s *GameState) listPlayers() {
	var refs []schema.Value
	for _, state := range s.Players() {
		refs = append(refs, engine.ValueOf(state))
	}
	s.Store(statePlayerArray, schema.List(refs...))
}
