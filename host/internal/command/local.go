package command

import (
	"strings"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/viewport"
	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// Seat is an index into the players who sit at a listen server or a standalone game.
type Seat int

func (seat Seat) controller(s *peer.Server) *gameplay.PlayerController {
	if locals := s.Director().Game().LocalControllers(); seat >= 0 && int(seat) < len(locals) {
		return locals[seat]
	}
	return nil
}

// LocalInput is a key, a click or the like of a local player.
type LocalInput struct {
	Seat  Seat
	Input viewport.Input
	// Widgets stands for the Input's WidgetIDs, which hold only in this run of this code.
	Widgets []peer.Address
}

// AddressWidgets fills in Widgets. It only reads the server, and is needed only for an input that has WidgetIDs.
func (c *LocalInput) AddressWidgets(s *peer.Server) {
	pc := c.Seat.controller(s)
	for _, id := range c.Input.WidgetIDs() {
		var address peer.Address
		if pc != nil {
			if widget, err := display.WidgetByID(pc, *id); err == nil {
				address = peer.AddressOf(&widget.Object)
			}
		}
		c.Widgets = append(c.Widgets, address)
	}
}

// Kind implements peer.Input.
func (*LocalInput) Kind() string { return "local input" }

// Apply implements peer.Input.
func (c *LocalInput) Apply(s *peer.Server) {
	in := c.Input
	for i, id := range in.WidgetIDs() {
		if i >= len(c.Widgets) || s.Find(c.Widgets[i]) == nil {
			return
		}
		*id = s.Find(c.Widgets[i]).Serial()
	}
	in.Apply(c.Seat.controller(s))
}

// LocalName gives a local player the name of its tab. A name that the game chose stays, unless the link has one.
type LocalName struct {
	Seat Seat
	Name string
}

// Kind implements peer.Input.
func (*LocalName) Kind() string { return "local name" }

// Apply implements peer.Input.
func (c *LocalName) Apply(s *peer.Server) {
	pc := c.Seat.controller(s)
	if pc == nil || pc.PlayerState() == nil {
		return
	}
	isDefault := func(name string) bool { return strings.HasPrefix(name, "Player ") }
	if state := pc.PlayerState(); isDefault(state.PlayerName()) || !isDefault(c.Name) {
		name := []rune(termtext.Line(c.Name))
		_ = state.Set("PlayerName", string(name[:min(len(name), gameplay.MaxNameLength)])) // any short text fits
	}
}

// LocalScreen takes a picture of what a local player sees. It is an input because that runs each widget's Refresh.
type LocalScreen struct {
	Seat Seat

	// Picture is nil if the server has no world.
	Picture *viewport.Picture `cbor:"-"`
}

// Kind implements peer.Input.
func (*LocalScreen) Kind() string { return "local screen" }

// Apply implements peer.Input.
func (c *LocalScreen) Apply(s *peer.Server) {
	if s.Engine().World() != nil {
		c.Picture = new(viewport.Take(&s.Machine, c.Seat.controller(s)))
	}
}
