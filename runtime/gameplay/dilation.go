package gameplay

import (
	"errors"
	"fmt"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Below this, a client's moves would be too short to send.
const minTimeDilation = 0.05

var stateTimeDilation *schema.Property

func timeDilationProperty() schema.Property {
	share := &schema.Type{Kind: schema.KindFloat, Default: schema.Float(1), Range: &schema.Range{Min: minTimeDilation, Max: 1}}
	return schema.Property{Name: "WorldTimeDilation", Type: share, Replicate: schema.All, ReadOnly: "call World:SetTimeDilation"}
}

// SetTimeDilation slows the world down, on the server and on its clients: at 0.25, a second of game time takes four.
func (g *Game) SetTimeDilation(dilation float64) error {
	switch {
	case !(dilation >= minTimeDilation && dilation <= 1):
		return fmt.Errorf("expected a time dilation from %g to 1, got %g", minTimeDilation, dilation)
	case g.state == nil || !g.state.IsValid():
		return errors.New("the time dilation cannot be set until there is a GameState")
	case g.state.Engine().NetMode() == engine.Client:
		return errors.New("only the server sets the time dilation, and its clients follow")
	}
	g.state.Store(stateTimeDilation, dilation)
	g.state.applyTimeDilation()
	return nil
}

func (s *GameState) applyTimeDilation() {
	s.World().SetTimeDilation(s.Read(stateTimeDilation).Float())
}
