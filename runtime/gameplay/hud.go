package gameplay

import "github.com/gamehost/gamehost/runtime/engine"

// spawnMissingHUD does nothing before equipLocal, nor for a player at another machine: neither has a camera.
func (pc *PlayerController) spawnMissingHUD() {
	id := pc.Read(controllerHUDClass).Text()
	if id == "" || pc.Camera() == nil || pc.HUD() != nil {
		return
	}
	class, err := GameOf(pc.World()).assets.Class(id)
	if err == nil {
		err = class.Require(HUDClass)
	}
	if err == nil {
		err = pc.spawnOwned(class, controllerHUD)
	}
	if err != nil {
		pc.Engine().Report(&pc.Object, "HUDClass", err)
	} else if hud := pc.HUD(); hud != nil {
		hud.EndWithClass(func() { hud.End(engine.RemovedFromWorld) })
	}
}

// ReplaceRemovedHUDs gives the GameMode's HUDClass to each player whose HUD had a class that a reload has removed.
func (g *Game) ReplaceRemovedHUDs() {
	if g.mode == nil {
		return
	}
	wanted := ""
	if class := classSetting(&g.mode.Object, "HUDClass"); class != nil {
		wanted = class.ID()
	}
	for _, pc := range g.PlayerControllers() {
		id := pc.Read(controllerHUDClass).Text()
		if id == "" || id == wanted {
			continue
		}
		if class, err := g.assets.Class(id); err != nil || !class.IsA(HUDClass) {
			pc.Store(controllerHUDClass, wanted)
			pc.spawnMissingHUD()
		}
	}
}
