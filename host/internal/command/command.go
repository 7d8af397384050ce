// Package command has the inputs that people give a server's game from its own machine: through the console,
// the dashboard, or as its local players. Recordings store them, so a kind or a field is never renamed.
package command

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/schema"
)

// All has one of each, for a replay to decode them by.
var All = []peer.Input{&Lua{}, &SetProperty{}, &Travel{}, &Kick{}, &TimeDilation{}, &LocalInput{}, &LocalName{}, &LocalScreen{}}

// ErrGone is the result of a command for an object that has ended.
var ErrGone = errors.New("that object has gone")

// Lua is a line of the console.
type Lua struct {
	Code string
	// Self, unless it is zero, is the object that the line knows as self.
	Self peer.Address

	Values []string `cbor:"-"`
	Err    error    `cbor:"-"`
}

// Kind implements peer.Input.
func (*Lua) Kind() string { return "lua" }

// Apply implements peer.Input.
func (c *Lua) Apply(s *peer.Server) { c.Run(&s.Machine, s.Find(c.Self)) }

// Run is Apply for a client too. Self may be nil. An error from inside the game's code comes with its traceback.
func (c *Lua) Run(m *peer.Machine, self *engine.Object) {
	c.Values, c.Err = m.Scripts().ConsoleOn(self, c.Code)
	if traced, found := errors.AsType[engine.Traced](c.Err); found && strings.Contains(traced.StackTrace(), ".lua:") {
		c.Err = fmt.Errorf("%w\n%s", c.Err, traced.StackTrace())
	}
}

// TimeDilation sets the slow motion.
type TimeDilation struct {
	Dilation float64

	Err error `cbor:"-"`
}

// Kind implements peer.Input.
func (*TimeDilation) Kind() string { return "time dilation" }

// Apply implements peer.Input.
func (c *TimeDilation) Apply(s *peer.Server) {
	c.Err = s.Director().Game().SetTimeDilation(c.Dilation)
}

// SetProperty is an edit in the inspector.
type SetProperty struct {
	Object   peer.Address
	Property string
	Value    peer.Value

	Err error `cbor:"-"`
}

// Kind implements peer.Input.
func (*SetProperty) Kind() string { return "set" }

// Apply implements peer.Input.
func (c *SetProperty) Apply(s *peer.Server) {
	o := s.Find(c.Object)
	p, err := WritableProperty(o, c.Property)
	if err == nil {
		err = o.Assign(p, s.ValueOf(c.Value, p.Type))
	}
	c.Err = err
}

// WritableProperty returns a property that the inspector may write. The object may be nil.
func WritableProperty(o *engine.Object, name string) (*schema.Property, error) {
	if o == nil {
		return nil, ErrGone
	}
	p := o.Layout().Property(name)
	if p == nil {
		return nil, fmt.Errorf("%s has no property %.80q", o.Name(), name)
	}
	if p.ReadOnly != "" {
		return nil, fmt.Errorf("%s is read-only: %s", p.Name, p.ReadOnly)
	}
	return p, nil
}

// Travel changes the experience in the next frame.
type Travel struct {
	// Experience is ignored by a Restart, which keeps the one that runs.
	Experience string
	// NewWorld makes a new world even where the old one would do, and first checks that the experience loads.
	NewWorld bool
	// Restart makes a new world, and starts the subsystems that outlive worlds afresh too.
	Restart bool

	Err error `cbor:"-"`
}

// Kind implements peer.Input.
func (*Travel) Kind() string { return "travel" }

// Apply implements peer.Input.
func (c *Travel) Apply(s *peer.Server) {
	director, name := s.Director(), c.Experience
	switch {
	case c.Restart:
		c.Err = director.ServerTravel(director.Current().Name, experience.Travel{Restart: true})
	case c.NewWorld:
		if c.Err = director.Check(name); c.Err == nil {
			c.Err = director.ServerTravel(name, experience.Travel{})
		}
	default:
		c.Err = director.SetExperience(name)
	}
}

// Kick removes a player.
type Kick struct {
	Controller peer.Address
	Reason     string

	Err error `cbor:"-"`
}

// Kind implements peer.Input.
func (*Kick) Kind() string { return "kick" }

// Apply implements peer.Input.
func (c *Kick) Apply(s *peer.Server) {
	c.Err = ErrGone
	if pc, found := engine.As[*gameplay.PlayerController](s.Find(c.Controller)); found {
		c.Err = pc.Kick(c.Reason)
	}
}
