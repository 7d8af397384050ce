package engine

import (
	"errors"

	"github.com/gamehost/gamehost/runtime/schema"
)

// NetDriver is the whole boundary between an engine and the network. The engine calls it from its
// own goroutine. A client's driver gets only Receive, Send, WorldChanged and SendRPC.
//
// Apart from Receive and Send, these are called from inside game code. Only SendRPC and the notice
// Leaving may call back into it, to ask who may see an actor.
type NetDriver interface {
	// Receive starts a frame of dt seconds, and Send ends it.
	Receive(dt float64)
	Send()
	// WorldChanged announces a new, empty world. Every actor of the last one has been removed.
	WorldChanged(w *World)
	// Added announces an actor, or a component of an announced actor, that replicates.
	Added(o *Object)
	// Removed ends that, an actor's components first. The object's values can still be read.
	Removed(o *Object)
	// Changed announces an object's first change since TakeChanges. Once replication.Server has seen an actor move,
	// it reads further moves from Engine.Transforms, and those are not announced.
	Changed(o *Object)
	Notice(a *Actor, notice Notice)
	// SendRPC takes checked arguments, which it may keep. On a server it is a Client RPC of an actor
	// that a remote player owns, or a Multicast; on a client, a Server RPC of an actor that it owns.
	SendRPC(o *Object, rpc *schema.RPC, args []schema.Value)
	// Connections returns a server's clients in join order, or a client's one server.
	Connections() []Connection
	// ServerTime returns the server's World.Time, as well as this machine knows it.
	ServerTime() float64
	// InterpolationDelay is how many seconds behind the latest news a client shows simulated proxies.
	InterpolationDelay() float64
}

// Connection is the link to another machine, as the game sees it.
type Connection interface {
	Address() string
	// RoundTrip is in seconds.
	RoundTrip() float64
	// Close disconnects, and tells the other side why.
	Close(reason string)
}

// Viewer is a player's controller: the top of an owner chain, and the eyes that relevancy is judged by.
type Viewer interface {
	Instance
	// Connection is nil for a player at the server, and for one who has dropped.
	Connection() Connection
	// IsLocal reports whether the player sits at this machine.
	IsLocal() bool
	// ViewTarget may be nil.
	ViewTarget() *Actor
	// ViewerTeam is the Team of the player's state.
	ViewerTeam() int
}

// Notice is news of an actor that is not a change of a replicated value.
type Notice uint8

// The notices.
const (
	// OwnerChanged is given for each actor below the one whose Owner changed, too, and when its remote role changes.
	OwnerChanged Notice = iota
	SettingsChanged
	// Moved is given only for an actor whose movement is not replicated.
	Moved
	ForceNetUpdate
	FlushNetDormancy
	RefreshVisibility
	// TornOff comes just before Leaving.
	TornOff
	// Leaving comes before the actor and its components are Removed, while its methods can still be called.
	Leaving
)

// NetMode says what part a machine plays.
type NetMode uint8

// The net modes.
const (
	Standalone NetMode = iota
	DedicatedServer
	ListenServer
	Client
)

func (m NetMode) String() string {
	return [...]string{"Standalone", "DedicatedServer", "ListenServer", "Client"}[m]
}

// Role says how much a machine controls of an actor.
type Role uint8

// The roles.
const (
	NoRole Role = iota
	SimulatedProxy
	AutonomousProxy
	Authority
)

func (r Role) String() string {
	return [...]string{"None", "SimulatedProxy", "AutonomousProxy", "Authority"}[r]
}

// NetMode returns the part that this machine plays.
func (e *Engine) NetMode() NetMode { return e.netMode }

// NetDriver returns the driver, or nil in a standalone game.
func (e *Engine) NetDriver() NetDriver { return e.driver }

// SetNetDriver connects the engine, and announces the world and the actors that it has already.
func (e *Engine) SetNetDriver(driver NetDriver) {
	e.driver = driver
	if e.world != nil {
		driver.WorldChanged(e.world)
		for _, a := range e.world.Actors(ActorClass) {
			a.refreshNetworked()
		}
	}
}

// Listen turns a standalone game into a listen server. On a server it does nothing.
func (e *Engine) Listen() error {
	switch {
	case e.netMode == Client:
		return errors.New("a client cannot listen")
	case e.netMode != Standalone:
		return nil
	case e.config.Listen == nil:
		return errors.New("this host has no way to listen")
	}
	driver, err := e.config.Listen()
	if err != nil {
		return err
	}
	e.netMode = ListenServer
	e.SetNetDriver(driver)
	return nil
}

// LocalRole returns this machine's role for the actor.
func (a *Actor) LocalRole() Role { return a.role }

// RemoteRole returns the role of the other side. On a server that is the owning client's.
func (a *Actor) RemoteRole() Role {
	switch {
	case a.role != Authority:
		return Authority
	case !a.settings.Replicates || a.tornOff || a.engine.netMode == Client:
		return NoRole
	case a.autonomous:
		return AutonomousProxy
	default:
		return SimulatedProxy
	}
}

// HasAuthority reports whether this machine decides the actor's state.
func (a *Actor) HasAuthority() bool { return a.role == Authority }

// SetAutonomous says, on a server, whether the client that owns the actor also controls it.
func (a *Actor) SetAutonomous(autonomous bool) {
	a.autonomous = autonomous
	a.ownerChainChanged()
}

// OwningViewer returns the player at the top of the actor's owner chain, or nil.
func (a *Actor) OwningViewer() Viewer {
	viewer, _ := a.TopOwner().self.(Viewer)
	return viewer
}

// NetConnection returns the connection that the actor belongs to, or nil.
func (a *Actor) NetConnection() Connection {
	if viewer := a.OwningViewer(); viewer != nil {
		return viewer.Connection()
	}
	return nil
}

// ForceNetUpdate sends the actor's changes in this frame, whatever its NetUpdateFrequency.
func (a *Actor) ForceNetUpdate() { a.tellDriver(ForceNetUpdate) }

// FlushNetDormancy has a dormant actor considered once more.
func (a *Actor) FlushNetDormancy() { a.tellDriver(FlushNetDormancy) }

// RefreshVisibility has IsNetRelevantFor and the actor's custom conditions asked again in this frame.
func (a *Actor) RefreshVisibility() { a.tellDriver(RefreshVisibility) }

// TearOff sends the actor a last time, and leaves each client's copy to that client.
func (a *Actor) TearOff() error {
	if a.role != Authority {
		return errorAbout(a, "can be torn off only on the server")
	}
	a.tellDriver(TornOff)
	a.tornOff = true
	a.refreshNetworked()
	return nil
}

// SetPropertyActive switches the sending of a replicated property off or on.
func (o *Object) SetPropertyActive(p *schema.Property, active bool) {
	if muted := &o.extra().muted; !active {
		muted.Add(p.Index)
		o.unmarkQuietRow()
		if o.takeRowChanges() {
			o.engine.driver.Changed(o)
		}
	} else if muted.Has(p.Index) {
		muted.Remove(p.Index)
		if o.networked {
			o.markDirty(p.Index)
		}
	}
}

// InactiveProperties returns what SetPropertyActive has switched off.
func (o *Object) InactiveProperties() schema.Mask {
	if o.extras == nil {
		return schema.Mask{}
	}
	return o.extras.muted
}

// TakeChanges returns the replicated properties that changed since the last call. It is for the net driver.
func (o *Object) TakeChanges() schema.Mask {
	o.takeRowChanges()
	dirty := o.dirty
	o.dirty = schema.Mask{}
	return dirty
}

func (o *Object) markDirty(index int) {
	first := o.dirty.IsEmpty()
	o.dirty.Add(index)
	if first {
		o.engine.driver.Changed(o)
	}
}

func (a *Actor) tellDriver(notice Notice) {
	if a.networked {
		a.engine.driver.Notice(a, notice)
	}
}

func (a *Actor) refreshNetworked() {
	e := a.engine
	wanted := e.driver != nil && e.netMode != Client && a.settings.Replicates && !a.tornOff &&
		a.state >= stateFinishing && !a.IsEnding()
	if wanted == a.networked {
		return
	}
	if wanted {
		a.setNetworked(true)
	} else {
		a.tellDriver(Leaving)
	}
	for _, c := range a.components {
		c.setNetworked(wanted && c.replicates())
	}
	a.setNetworked(wanted)
}

func (c *Component) replicates() bool { return c.settings.Replicates && c.state == stateLive }

func (c *Component) refreshNetworked() { c.setNetworked(c.owner.networked && c.replicates()) }

func (o *Object) setNetworked(networked bool) {
	switch {
	case networked == o.networked:
	case networked:
		o.networked, o.dirty = true, schema.Mask{}
		o.unmarkQuietRow()
		o.engine.driver.Added(o)
	default:
		o.engine.driver.Removed(o)
		o.networked, o.dirty = false, schema.Mask{}
	}
}
