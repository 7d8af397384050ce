package engine

// NetControl is what a server's NetDriver lets game code decide, besides the actors' own settings.
// All of it may change during play, and ends with the actors and the world that it is about.
type NetControl interface {
	// SetFilter keeps an actor from some players, whatever its relevancy. The zero NetFilter keeps it from none.
	SetFilter(a *Actor, filter NetFilter)
	// NewGroup makes an empty group that no player is allowed.
	NewGroup(kind NetGroupKind) NetGroup
	// SetPrioritizer changes how an actor ranks under a tight budget. Nil is DefaultNetPrioritizer.
	SetPrioritizer(a *Actor, prioritizer *NetPrioritizer)
	// SetPriorityFor multiplies an actor's priority for one player.
	SetPriorityFor(a *Actor, viewer Viewer, scale float64)
}

// NetFilter narrows who is sent an actor. A player is always sent its own controller.
type NetFilter struct {
	// OwnerOnly passes only the player that the actor belongs to.
	OwnerOnly bool
	// Only, unless nil, lists the players that pass.
	Only []Viewer
	// Except lists players that do not.
	Except []Viewer
}

// NetGroupKind says what a group does for the players that it allows.
type NetGroupKind uint8

// The kinds of group.
const (
	// ExclusionGroup keeps its actors from every player that it does not allow.
	ExclusionGroup NetGroupKind = iota
	// InclusionGroup sends its actors at any distance to the players that it allows.
	InclusionGroup
)

// NetGroup is a set of actors that are filtered together.
type NetGroup interface {
	Add(a *Actor)
	Remove(a *Actor)
	Contains(a *Actor) bool
	SetAllowed(viewer Viewer, allowed bool)
	// Clear removes every actor.
	Clear()
}

// NetPrioritizer scales an actor's NetPriority by where it stands from a player's view target.
type NetPrioritizer struct {
	// The scale goes from NearScale at Near metres or less, to FarScale at Far or more.
	// A Far of zero is the actor's NetCullDistance.
	Near, Far           float64
	NearScale, FarScale float64
	// BehindScale multiplies that for an actor behind the view target, and OwnerScale for its owner.
	BehindScale, OwnerScale float64
}

// DefaultNetPrioritizer returns the prioritizer of an actor that was given none.
func DefaultNetPrioritizer() NetPrioritizer {
	return NetPrioritizer{Near: 10, NearScale: 4, FarScale: 1, BehindScale: 1, OwnerScale: 4}
}

// NetCounters is a NetDriver that counts its traffic.
type NetCounters interface{ Stats() NetStats }

// NetStats counts a driver's traffic since it was made.
type NetStats struct {
	// BytesSent and BytesReceived are whole datagrams, those of closed connections included.
	BytesSent, BytesReceived uint64
	// Connections is in the order of NetDriver.Connections.
	Connections []ConnectionStats
	// Classes has the bytes of state sent for the actors of each class, with their components, by Class.ID.
	// Properties has those of each "ClassID.Property". Only a server has these two.
	Classes, Properties map[string]uint64
	// RPCs is by name, for calls sent and received.
	RPCs map[string]RPCStats
	// DroppedCalls counts the calls that did not run, by reason.
	DroppedCalls map[string]uint64
}

// ConnectionStats describes one connection.
type ConnectionStats struct {
	Connection               Connection
	BytesSent, BytesReceived uint64
	// Loss is the share of recent packets that were lost.
	Loss float64
	// Actors is how many the client has been sent and not lost.
	Actors int
}

// RPCStats counts a call once for each connection that it crosses.
type RPCStats struct{ Calls, Bytes uint64 }
