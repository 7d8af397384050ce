package api

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func init() {
	register(70, "Subsystems", "A subsystem is the one instance of its class in a scope, and the place for what would otherwise be global. "+
		"An experience or a feature lists it. Each machine has its own, and none replicates.", declareSubsystems)
}

var localPlayerType = bind.Object[*engine.LocalPlayer](engine.LocalPlayerClass)

func declareSubsystems(t *bind.Topic) {
	found := bind.Object[*engine.Subsystem](engine.SubsystemClass).As("any")
	t.Function("GetSubsystem", "Returns the subsystem of a class, or nil if none runs on this machine. Inside `Initialize` it initialises that one first. "+
		"For the LocalPlayer scope it is the first local player's.",
		bind.TryFn1(bind.SubclassIfHere(engine.SubsystemClass).Named("class"), found, func(c bind.Call, class *engine.Class) (*engine.Subsystem, error) {
			if err := c.CheckInPlay(); err != nil || class == nil {
				return nil, err
			}
			return c.Engine.Subsystem(class)
		})).Example(`GetSubsystem("arena.server.scores"):Add(player, 1)`)

	subsystem := bind.Class[*engine.Subsystem](t, engine.SubsystemClass, "The base of the five scopes. Extend one of those.")
	subsystem.Hook("ShouldCreate", "Returning false keeps it from starting on this machine.").Returns(bind.Bool.Optional())
	subsystem.Hook("Initialize", "It starts.")
	subsystem.Hook("Deinitialize", "It ends, before the subsystems that started earlier.")
	bind.Class[*engine.Subsystem](t, engine.EngineSubsystemClass, "Lives as long as the room.")
	bind.Class[*engine.Subsystem](t, engine.EditorSubsystemClass, "Lives as long as the room, and never under `--production`.")
	bind.Class[*engine.Subsystem](t, engine.GameInstanceSubsystemClass, "Lives across travel, until the game is stopped or restarted.")
	bind.Class[*engine.Subsystem](t, engine.WorldSubsystemClass, "Lives as long as one world.").
		Hook("OnWorldBeginPlay", "The world begins play. It comes before any actor's `BeginPlay`.")
	bind.Class[*engine.Subsystem](t, engine.LocalPlayerSubsystemClass, "There is one for each local player, so none on a dedicated server.").
		Method("GetLocalPlayer", "Returns the player that it belongs to.", bind.Fn0(localPlayerType, (*engine.Subsystem).LocalPlayer))

	bind.Class[*engine.LocalPlayer](t, engine.LocalPlayerClass, "Someone who plays at this machine. A split screen has several.").
		Method("GetSubsystem", "Returns this player's subsystem of a class, or nil.",
			bind.TryFn1(bind.Subclass(engine.LocalPlayerSubsystemClass).Named("class"), found,
				func(p *engine.LocalPlayer, class *engine.Class) (*engine.Subsystem, error) {
					return p.Subsystems().Get(class)
				}))
}
