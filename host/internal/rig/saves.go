package rig

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/host/internal/identity"
	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/save"
	"github.com/gamehost/gamehost/scripting"
)

// credentialOf makes a player who comes back under one name have the same id.
func credentialOf(name string) string { return "name " + name }

// storeSaves puts a test's saves into the store. It finds their classes apart from any room, so the game runs as it would without.
func (h *host) storeSaves(saves []scripting.RigSave) error {
	if len(saves) == 0 {
		return nil
	}
	config := scripting.Config{Program: h.settings.Program, Limits: h.rig.Settings.Lua, Seed: 1, Classes: h.rig.Classes}
	inspection := scripting.Inspect(config, h.playlists[0].Options)
	defer inspection.Close()
	classes := slices.DeleteFunc(slices.Concat(inspection.Classes(), h.rig.Classes), func(c *engine.Class) bool { return save.CheckClass(c) != nil })
	for i, given := range saves {
		class, err := findSaveClass(classes, given.Class)
		if err == nil {
			slot := cmp.Or(given.Slot, "player:"+identity.Anonymous(credentialOf(given.Player)))
			err = h.settings.Saves.Preload(class, slot, given.Version, given.Values)
		}
		if err != nil {
			return fmt.Errorf("the entry %d of Saves: %w", i+1, err)
		}
	}
	return nil
}

func findSaveClass(classes []*engine.Class, name string) (*engine.Class, error) {
	var names []string
	var inModule []*engine.Class
	for _, class := range classes {
		if class.Name() == name {
			return class, nil
		}
		if class.Module() == name {
			inModule = append(inModule, class)
		}
		names = append(names, class.Name(), class.Module())
	}
	switch len(inModule) {
	case 0:
		return nil, fmt.Errorf("no save class that loads is named %.60q, and no module of one%s", name, suggest.Hint(name, names))
	case 1:
		return inModule[0], nil
	}
	return nil, fmt.Errorf("the module %q has several save classes; name one, such as %q", name, inModule[0].Name())
}
