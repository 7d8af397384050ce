package gameplay

import (
	"errors"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// PlayerController stands for one player: on the server, and on that player's own client.
type PlayerController struct {
	Controller
	// player is nil on a client.
	player *Player
	keys   keyState
	// lostHUD is set while the player has no HUD because a reload removed its class.
	lostHUD bool
	// translations is nil unless the client has asked for them.
	translations *translationRequest
}

var (
	controllerHUDClass, controllerHUD, controllerCamera, controllerInputMode *schema.Property
	serverLoadedRPC, serverInputRPC, clientInputModeRPC                      *schema.RPC
)

// A client sends each action at most twice a frame, so this leaves room for a gamepad at a high tick rate.
const maxInputsPerSecond = 1000

func declarePlayerController() {
	inputMode := &schema.Type{Kind: schema.KindEnum, Values: []string{string(GameInput), string(UIInput)}}
	PlayerControllerClass = engine.MustClass(engine.ClassSpec{
		Name: "PlayerController", Parent: ControllerClass, New: func() engine.Instance { return new(PlayerController) },
		Values: engine.Values{"NetPriority": 10},
		Properties: []schema.Property{
			{Name: "HUDClassId", Type: stringType, Replicate: schema.All, ReadOnly: "set the GameMode's HUDClass"},
			{Name: "HUD", Type: refType, ReadOnly: "set the GameMode's HUDClass"},
			{Name: "PlayerCameraManager", Type: refType, ReadOnly: setByEngine},
			{Name: "InputMode", Type: inputMode, ReadOnly: "call SetInputMode"},
		},
		RPCs: []schema.RPC{
			{Name: "ServerExperienceLoaded", Kind: schema.ServerRPC, Params: []*schema.Type{intType}},
			{Name: "ServerInput", Kind: schema.ServerRPC, Rate: maxInputsPerSecond,
				Params: []*schema.Type{{Kind: schema.KindString, MaxLength: maxActionName}, {Kind: schema.KindVector, Precision: 0.001}}},
			{Name: "ClientSetInputMode", Kind: schema.ClientRPC, Params: []*schema.Type{inputMode}},
			askForTranslationsRPC, translationsRPC,
		},
		Always: map[string]engine.Method{
			"PostNetInit": engine.Notify(func(pc *PlayerController) {
				pc.equipLocal()
				pc.reportLoad()
			}),
			"OnRep_HUDClassId": engine.Notify((*PlayerController).spawnMissingHUD),
			"Destroyed": engine.Notify(func(pc *PlayerController) {
				for _, p := range []*schema.Property{controllerHUD, controllerCamera} {
					if a := engine.RefAs[*engine.Actor](&pc.Object, p); a != nil {
						a.End(engine.Destroyed)
					}
				}
			}),
			"ServerExperienceLoaded": engine.Func(func(pc *PlayerController, args []any) (any, error) {
				if p := pc.player; p != nil {
					p.load = engine.ValueOf(args[0]).Int()
					p.game.mode.startIfReady(p)
				}
				return nil, nil
			}),
			"ServerInput": engine.Func(func(pc *PlayerController, args []any) (any, error) {
				pc.takeRemoteInput(engine.ValueOf(args[0]).Text(), engine.ValueOf(args[1]).Vector())
				return nil, nil
			}),
			askForTranslationsRPC.Name: engine.Func((*PlayerController).askForTranslations),
			"ClientSetInputMode": engine.Func(func(pc *PlayerController, args []any) (any, error) {
				pc.Store(controllerInputMode, args[0])
				return nil, nil
			}),
		},
	})
	c := PlayerControllerClass
	controllerHUDClass, controllerHUD = slot(c, "HUDClassId"), slot(c, "HUD")
	controllerCamera, controllerInputMode = slot(c, "PlayerCameraManager"), slot(c, "InputMode")
	serverLoadedRPC, serverInputRPC = c.Layout().RPC("ServerExperienceLoaded"), c.Layout().RPC("ServerInput")
	clientInputModeRPC = c.Layout().RPC("ClientSetInputMode")
}

// Player returns who is behind the controller, or nil on a client.
func (pc *PlayerController) Player() *Player { return pc.player }

// IsLocal reports whether the player sits at this machine.
func (pc *PlayerController) IsLocal() bool {
	if pc.player != nil {
		return pc.player.local != nil
	}
	return pc.LocalRole() == engine.AutonomousProxy
}

// Connection returns the link to the player's client or, on that client, to the server. It may be nil.
func (pc *PlayerController) Connection() engine.Connection {
	if pc.player != nil {
		return pc.player.login.Connection
	}
	if driver := pc.Engine().NetDriver(); driver != nil && pc.IsLocal() {
		if connections := driver.Connections(); len(connections) > 0 {
			return connections[0]
		}
	}
	return nil
}

// LocalPlayer returns who sits at this machine behind the controller, or nil.
func (pc *PlayerController) LocalPlayer() *engine.LocalPlayer {
	if pc.player != nil {
		return pc.player.local
	}
	if players := pc.Engine().GameInstance().LocalPlayers(); pc.IsLocal() && len(players) > 0 {
		return players[0]
	}
	return nil
}

// HasLoaded reports, on the server, whether both it and the player's client have loaded the experience,
// and the player's save has come.
func (pc *PlayerController) HasLoaded() bool { return pc.player != nil && pc.player.isReady() }

// Kick logs the player out, and tells its client why.
func (pc *PlayerController) Kick(reason string) error {
	if pc.player == nil {
		return errors.New("only the server can kick a player")
	}
	pc.player.Kick(reason)
	return nil
}

func (pc *PlayerController) send(rpc *schema.RPC, args ...schema.Value) {
	if err := pc.CallRPC(rpc, args); err != nil {
		pc.Engine().Report(&pc.Object, rpc.Name, err)
	}
}

func (pc *PlayerController) reportLoad() {
	if g := GameOf(pc.World()); g != nil && g.load != 0 && pc.IsLocal() {
		pc.send(serverLoadedRPC, schema.Int(g.load))
	}
}

// equipLocal gives a player at this machine its camera manager and its HUD.
func (pc *PlayerController) equipLocal() {
	if GameOf(pc.World()) == nil || !pc.IsLocal() {
		return
	}
	if err := pc.spawnOwned(PlayerCameraManagerClass, controllerCamera); err != nil {
		pc.Engine().Report(&pc.Object, "PlayerCameraManager", err)
		return
	}
	pc.spawnMissingHUD()
}

func (pc *PlayerController) spawnOwned(class *engine.Class, into *schema.Property) error {
	_, err := spawn(pc.World(), engine.ActorSpec{Class: class, Values: engine.Values{"Owner": pc}}, func(a *engine.Actor) { pc.Store(into, a) })
	return err
}

// HUD returns the HUD of a local player, or nil.
func (pc *PlayerController) HUD() *engine.Actor {
	return engine.RefAs[*engine.Actor](&pc.Object, controllerHUD)
}

// Camera returns the camera manager of a local player, or nil.
func (pc *PlayerController) Camera() *PlayerCameraManager {
	return engine.RefAs[*PlayerCameraManager](&pc.Object, controllerCamera)
}
