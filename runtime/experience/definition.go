// Package experience loads what a match is made of, after Lyra: an experience names a GameMode,
// a level, pawn data, game features and reversible actions, and each machine takes it through
// its load states by itself.
package experience

import (
	"errors"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// Source reads a game's definitions. Its files are already in memory and compiled, so no call waits.
type Source interface {
	Experience(name string) (*Definition, error)
	// Module returns what a module gives: a *engine.Class, a *Feature, an *ActionSet, a *PawnData,
	// a *gameplay.InputConfig, the schema.Value of a data table, or anything else.
	// On a client it returns ErrPrivate for a module that only the server has.
	Module(name string) (any, error)
	// Class returns the class with that ID.
	Class(id string) (*engine.Class, error)
	// Map returns the actors of the map at a path that is relative to the experience's file,
	// and a name that is equal for two paths to one map.
	Map(experience, path string) (name string, actors []Placement, err error)
}

// ErrPrivate says that a module is the server's own. A client skips what refers to one.
var ErrPrivate = errors.New("the module is private to the server")

// Ref is a value, or the name of a module that returns one. The zero Ref is nothing.
type Ref struct {
	Module string
	Value  any
	// Where is the "file:line" at which the reference is written.
	Where string
}

// IsZero reports whether the reference was left out.
func (r Ref) IsZero() bool { return r.Module == "" && r.Value == nil }

// Definition is an experience as its file declares it. Every field but Name is optional.
type Definition struct {
	Name string
	// Where is the "file:line" of the declaration.
	Where      string
	GameMode   Ref
	Map        Ref // Module holds the path
	Actors     []Placement
	PawnData   Ref
	Subsystems []Ref
	Features   []Ref
	ActionSets []Ref
	Actions    []Action
	// Options are defaults, which the host's options override.
	Options map[string]any
}

// Placement is an actor of the level.
type Placement struct {
	Class Ref
	// Name is optional. It is how a reload recognises the actor whatever else changes.
	Name   string
	Values engine.Values
	// LevelID and Links are optional, and as in engine.ActorSpec.
	LevelID string
	Links   func(*engine.World) engine.Values
}

// Feature is a part of a game that can be switched on and off. It is known by its module's name.
type Feature struct {
	Requires []Ref
	Actions  []Action
}

// ActionSet is features and actions that several experiences share.
type ActionSet struct {
	Features []Ref
	Actions  []Action
}

// PawnData is a gameplay.PawnData as a file declares it.
type PawnData struct {
	PawnClass   Ref
	InputConfig Ref
	CameraMode  Ref
	// AbilitySets each give a GrantSource.
	AbilitySets []Ref
}

// GrantSource is a gameplay.Grant as a file declares it.
type GrantSource interface {
	ResolveGrant(r *Resolver) (gameplay.Grant, error)
}
