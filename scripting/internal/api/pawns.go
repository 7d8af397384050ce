package api

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func init() {
	register(82, "Pawns and controllers", "A controller is a will, and a pawn is the body that it possesses.", func(t *bind.Topic) {
		declarePawn(t)
		declareInitStates(t)
		declareControllers(t)
		declareCameras(t)
	})
}

var loadedPawnDataKind = bind.NewKind[*gameplay.PawnData]("LoadedPawnData")

func declarePawn(t *bind.Topic) {
	pawn := bind.Class[*gameplay.Pawn](t, gameplay.PawnClass, "An actor that a controller can possess. It replicates.")
	pawn.Property("Controller", "Who possesses it. A client knows only its own controller.", controllerType.Optional())
	pawn.Property("PlayerState", "The state of the player or bot who possesses it.", playerStateType.Optional())
	pawn.Property("PawnDataName", "The module of its PawnData, if that is not the experience's.")
	pawn.Property("HasBeenPossessed", "Whether it has ever had a controller.")
	pawn.Property("HasPlayerState", "Whether it has a `PlayerState` on the server, which a client may still be waiting for.")
	pawn.Field("PawnData", "What it was made from.", bind.Fn0(loadedPawnDataKind.Optional(), (*gameplay.Pawn).PawnData))
	pawn.Method("IsLocallyControlled", "Tells whether its controller makes its decisions on this machine.", bind.Fn0(bind.Bool, (*gameplay.Pawn).IsLocallyControlled))
	pawn.Method("IsReady", "Tells whether it has had its `OnPawnReady`.", bind.Fn0(bind.Bool, (*gameplay.Pawn).IsReady))
	pawn.Hook("PossessedBy", "On the server, once its `Owner` is the controller.", controllerType.Named("controller"))
	pawn.Hook("UnPossessed", "On the server, once it belongs to nobody.", controllerType.Named("controller"))
	pawn.Hook("OnPawnReady", "Once on every machine, when it has begun play and been possessed, the experience has loaded, its PlayerState "+
		"(and its owner's controller) has arrived, and its components are `GameplayReady`.")

	data := loadedPawnDataKind.In(t, "A PawnData whose modules have been loaded.")
	data.Field("PawnClass", "The pawn's class.",
		bind.Fn0(bind.Subclass(gameplay.PawnClass).As("Pawn").Optional(), func(d *gameplay.PawnData) *engine.Class { return d.PawnClass }))
	data.Field("CameraMode", "The class of its camera mode.",
		bind.Fn0(bind.Subclass(gameplay.CameraModeClass).As("CameraMode").Optional(), func(d *gameplay.PawnData) *engine.Class { return d.CameraMode }))
}

func declareInitStates(t *bind.Topic) {
	state := bind.Enum[gameplay.InitState]("None", "Spawned", "DataAvailable", "DataInitialized", "GameplayReady")
	bind.Class[*gameplay.PawnExtension](t, gameplay.PawnExtensionClass, "The component `PawnExtension` of every pawn. It takes the components that have "+
		"`CanChangeInitState` or `OnInitStateChanged` through the init states together. None enters `DataAvailable` until the pawn has what it "+
		"depends on, and none enters a later state until all have reached the one before.").
		Method("GetInitState", "Returns the state of a component, or of the pawn as a whole.",
			bind.Fn1(bind.Component.Optional().Named("component"), state, (*gameplay.PawnExtension).State))
	component := bind.Class[*engine.Component](t, engine.ComponentClass, "")
	component.Hook("CanChangeInitState", "On a pawn: returning false holds the component back from a state, and it is asked again in each frame.",
		state.Named("state")).Returns(bind.Bool.Optional())
	component.Hook("OnInitStateChanged", "On a pawn: the component has entered a state.", state.Named("state"))
}

func declareControllers(t *bind.Topic) {
	bind.Class[*engine.Actor](t, engine.ActorClass, "").Method("GetOwningController",
		"Returns the player's or bot's controller at the top of its owner chain. A client knows only its own.",
		bind.Fn0(controllerType.Optional(), func(a *engine.Actor) *gameplay.Controller {
			controller, _ := engine.As[*gameplay.Controller](a.TopOwner())
			return controller
		}))
	controller := bind.Class[*gameplay.Controller](t, gameplay.ControllerClass, "The base of PlayerController and AIController. It ticks before its pawn.")
	controller.Property("Pawn", "The pawn that it possesses.", pawnType.Optional())
	controller.Property("PlayerState", "The state of its player or bot.", playerStateType.Optional())
	controller.Property("ViewTarget", "The actor that it sees from, for the camera and for relevancy. Possessing sets it to the pawn.")
	controller.Event("OnPawnChanged", "On the server and on the player's client.", pawnType.Optional().Named("pawn"))
	controller.Method("Possess", "Takes control of a pawn, from whoever had it, and lets go of the last. On the server only.",
		bind.Try1(pawnType.Named("pawn"), (*gameplay.Controller).Possess))
	controller.Method("UnPossess", "Lets go of the pawn, which stays in the world. On the server only.", bind.Try0((*gameplay.Controller).UnPossess))
	controller.Method("IsLocalController", "Tells whether its decisions are made on this machine: a local player's, or the AI's on the server.",
		bind.Fn0(bind.Bool, (*gameplay.Controller).IsLocalController))
	controller.Method("GetLocalPlayer", "Returns who sits at this machine behind it.",
		bind.Fn0(localPlayerType.Optional(), func(c *gameplay.Controller) *engine.LocalPlayer {
			if pc, isPlayer := engine.As[*gameplay.PlayerController](c); isPlayer {
				return pc.LocalPlayer()
			}
			return nil
		}))
	controller.Hook("OnPossess", "On the server, after the pawn's `PossessedBy`.", pawnType.Named("pawn"))
	controller.Hook("OnUnPossess", "On the server, after the pawn's `UnPossessed`.", pawnType.Named("pawn"))

	player := bind.Class[*gameplay.PlayerController](t, gameplay.PlayerControllerClass, "One player, on the server and on that player's own client.")
	player.Property("HUD", "Its HUD, on the player's own machine.", bind.Actor.As("HUD").Optional())
	player.Property("HUDClassId", "How its client learns the GameMode's `HUDClass`.")
	player.Property("PlayerCameraManager", "Its camera, on the player's own machine.", bind.Actor.As("PlayerCameraManager").Optional())
	player.Method("HasLoaded", "Tells, on the server, whether both it and the player's client have loaded the experience.",
		bind.Fn0(bind.Bool, (*gameplay.PlayerController).HasLoaded))
	player.Method("Kick", "Logs the player out, and tells its client why.",
		bind.Try1(bind.String.Or("You were kicked").Named("reason"), (*gameplay.PlayerController).Kick))

	bind.Class[*gameplay.Controller](t, gameplay.AIControllerClass, "A controller that the server's scripts drive. It does not replicate.").
		Setting("DestroyWithPawn", "Destroys it when the pawn that it possesses is destroyed, unless its `OnUnPossess` takes another.")
	bind.Class[*engine.Actor](t, gameplay.HUDClass, "What a player sees over the world. It exists on that player's machine alone, and its `Owner` is the controller.")
}

func declareCameras(t *bind.Topic) {
	mode := bind.Class[*engine.Object](t, gameplay.CameraModeClass, "A way to look at the view target. An instance lives while it is wanted or fading out.")
	mode.Property("Location", "Where the camera stands.")
	mode.Property("Rotation", "Which way it looks.")
	mode.Property("FieldOfView", "How much it sees, in degrees.")
	mode.Property("Offset", "Where the default `UpdateView` stands, from the target.")
	mode.Property("BlendTime", "The seconds that it takes to fade in.")
	mode.Property("StayInMap", "Slides a view from above so that it shows nothing beyond the map's edges, where the map is large enough. `Location` is left as it is.")
	mode.Property("FillWindow", "Zooms a view from above in until the map is large enough to fill the window.")
	mode.Hook("UpdateView", "Sets `Location`, `Rotation` and `FieldOfView`, in each frame.", bind.Actor.Named("target"), bind.Number.Named("dt"))
	mode.Hook("OnActivate", "It starts to fade in.")
	mode.Hook("OnDeactivate", "Another mode has covered it.")

	class := bind.Subclass(gameplay.CameraModeClass).Named("mode")
	manager := bind.Class[*gameplay.PlayerCameraManager](t, gameplay.PlayerCameraManagerClass, "Blends a stack of camera modes into a local player's view, "+
		"which is its own `Location`, `Rotation` and `FieldOfView`. The wanted mode is the last one pushed, or else that of the viewed pawn's PawnData.")
	manager.Property("FieldOfView", "The blended field of view.")
	manager.Method("PushCameraMode", "Makes a mode the wanted one until it is popped.", bind.Try1(class, (*gameplay.PlayerCameraManager).Push))
	manager.Method("PopCameraMode", "Undoes `PushCameraMode`. The mode need not be the last one pushed.", bind.Do1(class, (*gameplay.PlayerCameraManager).Pop))
	manager.Method("GetCameraMode", "Returns the instance of the wanted mode.",
		bind.Fn0(bind.AnyObject.As("CameraMode").Optional(), (*gameplay.PlayerCameraManager).Mode))
}
