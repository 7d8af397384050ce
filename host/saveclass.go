package host

import (
	"slices"
	"strings"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/save"
	"github.com/gamehost/gamehost/scripting"
)

// findSaveClass returns the name of one of the game's save classes, or "" if it has none. A room loads
// a module only when it needs it, so this loads them all, apart from any room, as `check` does.
func (h *Host) findSaveClass() string {
	config := scripting.Config{Program: h.server.Program, Limits: h.settings.Lua, Seed: 1, Classes: h.server.Classes}
	inspection := scripting.Inspect(config, h.playlist.Options)
	defer inspection.Close()
	for _, class := range slices.Concat(inspection.UsedClasses(), h.server.Classes) {
		if class != save.GameClass && class.IsA(save.GameClass) && h.game.mayUse(class) {
			return class.Name()
		}
	}
	return ""
}

// mayUse keeps the built-in samples apart: they share one set of files, with a folder of scripts each.
func (g Game) mayUse(class *engine.Class) bool {
	return !g.isSample || strings.HasPrefix(class.ID(), g.asked+".")
}
