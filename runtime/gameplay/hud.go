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
		pc.lostHUD = false
		hud.EndWithClass(func() {
			pc.lostHUD = true
			hud.End(engine.RemovedFromWorld)
		})
	}
}

// ReplaceRemovedHUDs gives the GameMode's HUDClass to each player whose HUD had a class that a reload has removed.
func (g *Game) ReplaceRemovedHUDs() {
	if g.mode == nil {
		g.restoreHUDs()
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

// restoreHUDs is a client's part. If one edit renames a HUD and the next undoes that before the new name
// has been sent, HUDClassId never changes on the client, so nothing else would give the HUD back.
func (g *Game) restoreHUDs() {
	for _, pc := range g.LocalControllers() {
		if !pc.lostHUD {
			continue
		}
		if _, err := g.assets.Class(pc.Read(controllerHUDClass).Text()); err == nil {
			pc.spawnMissingHUD()
		}
	}
}
