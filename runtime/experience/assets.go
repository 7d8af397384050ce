package experience

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// assets finds classes and pawn data for the game, by name. It implements gameplay.Assets.
type assets struct {
	resolver *Resolver
	// pawnData has all that the game has asked for, by module.
	pawnData map[string]*gameplay.PawnData
}

func (a *assets) Class(id string) (*engine.Class, error) { return a.resolver.source.Class(id) }

func (a *assets) PawnData(module string) (*gameplay.PawnData, error) {
	if data, found := a.pawnData[module]; found {
		return data, nil
	}
	data, err := a.resolver.pawnData(Ref{Module: module})
	if err != nil {
		return nil, fmt.Errorf("PawnData %q: %w", module, err)
	}
	a.pawnData[module] = data
	return data, nil
}

// reread returns the pawn data as reloaded code defines it. It changes nothing.
func (a *assets) reread(game *gameplay.Game, isServer bool) (map[string]*gameplay.PawnData, error) {
	edited := map[string]*gameplay.PawnData{}
	for _, module := range slices.Sorted(maps.Keys(a.pawnData)) {
		if data, err := a.resolver.pawnData(Ref{Module: module}); err == nil {
			edited[module] = data
		} else if !isServer {
			// Only the server knows whether it is still used. This client may have yet to hear that its pawn has ended.
			edited[module] = a.pawnData[module]
		} else if game.UsesPawnData(module) {
			return nil, err
		}
	}
	return edited, nil
}
