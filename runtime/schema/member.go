package schema

import (
	"fmt"
	"iter"
	"math/bits"
)

// Condition says which clients are sent a property.
type Condition uint8

// The conditions. NotReplicated keeps a property on its own machine.
const (
	NotReplicated Condition = iota
	All
	OwnerOnly
	SkipOwner
	InitialOnly
	InitialOrOwner
	SimulatedOnly
	AutonomousOnly
	Team
	Custom
)

var conditionNames = [...]string{
	"None", "All", "OwnerOnly", "SkipOwner", "InitialOnly", "InitialOrOwner",
	"SimulatedOnly", "AutonomousOnly", "Team", "Custom",
}

func (c Condition) String() string { return conditionNames[c] }

// Property is one declared value of a class.
type Property struct {
	Name      string
	Type      *Type
	Replicate Condition
	// VisibleTo decides for the Custom condition. Viewer is a player's controller.
	VisibleTo func(self, viewer Referent) bool
	// RenamedFrom is the name under which a reload finds the live value.
	RenamedFrom string
	// ReadOnly, when not empty, keeps scripts from writing and tells them what to do instead.
	ReadOnly string

	// Index is the property's place in its Layout, and in that of every subclass. NewLayout sets it.
	Index int

	declaredBy string
	initial    Value
	// number and pointer are where the value starts in each of a record's two arrays.
	number, pointer int
}

// Default returns the value that an instance starts with. A collection is shared, and must not be changed.
func (p *Property) Default() Value { return p.initial }

// RPCKind says where an RPC runs.
type RPCKind uint8

// The kinds of RPC.
const (
	ServerRPC RPCKind = iota
	ClientRPC
	MulticastRPC
)

func (k RPCKind) String() string { return [...]string{"Server", "Client", "Multicast"}[k] }

// SendPolicy says whether a call runs before or after the property changes of its frame.
type SendPolicy uint8

// The send policies. By default only an unreliable multicast is queued.
const (
	DefaultSend SendPolicy = iota
	ForceSend
	ForceQueue
)

// RPC is a method whose calls cross the network.
type RPC struct {
	Name       string
	Kind       RPCKind
	Params     []*Type
	Unreliable bool
	// Rate is the most calls a second that a server takes from one client. Zero sets no limit of its own.
	Rate float64
	Send SendPolicy
	// Validate, when it returns false on the server, disconnects the caller.
	// An error means that the validator itself failed, which only drops the call.
	Validate func(self Referent, args []Value) (bool, error)

	// Index is the RPC's place in its Layout, and in that of every subclass. NewLayout sets it.
	Index int
}

// IsQueued reports whether a call runs after the property changes of its frame.
func (r *RPC) IsQueued() bool {
	return r.Send == ForceQueue || r.Send == DefaultSend && r.Kind == MulticastRPC && r.Unreliable
}

// CheckArgs returns copies of args as the parameters hold them, or what is wrong with them.
func (r *RPC) CheckArgs(args []Value) ([]Value, error) {
	if len(args) > len(r.Params) {
		return nil, fmt.Errorf("%s takes %d arguments, got %d", r.Name, len(r.Params), len(args))
	}
	checked := make([]Value, len(r.Params))
	copy(checked, args)
	for i, param := range r.Params {
		if checked[i].kind == KindNil {
			checked[i] = param.Default
		}
		var err error
		if checked[i], err = param.Check(checked[i]); err != nil {
			return nil, fmt.Errorf("argument %d of %s: %w", i+1, r.Name, err)
		}
	}
	return checked, nil
}

// MaxProperties bounds the properties of a class, inherited ones included.
const MaxProperties = 128

// Mask is a set of property indexes.
type Mask [MaxProperties / 64]uint64

// Add puts index in the set.
func (m *Mask) Add(index int) { m[index>>6] |= 1 << (index & 63) }

// Remove takes index out of the set.
func (m *Mask) Remove(index int) { m[index>>6] &^= 1 << (index & 63) }

// Has reports whether index is in the set.
func (m Mask) Has(index int) bool { return m[index>>6]&(1<<(index&63)) != 0 }

// IsEmpty reports whether the set has no index.
func (m Mask) IsEmpty() bool { return m[0]|m[1] == 0 }

// Or returns the union.
func (m Mask) Or(n Mask) Mask { return Mask{m[0] | n[0], m[1] | n[1]} }

// And returns the intersection.
func (m Mask) And(n Mask) Mask { return Mask{m[0] & n[0], m[1] & n[1]} }

// Without returns the indexes of m that are not in n.
func (m Mask) Without(n Mask) Mask { return Mask{m[0] &^ n[0], m[1] &^ n[1]} }

// All yields the indexes in rising order.
func (m Mask) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for word, rest := range m {
			for ; rest != 0; rest &= rest - 1 {
				if !yield(word<<6 + bits.TrailingZeros64(rest)) {
					return
				}
			}
		}
	}
}
