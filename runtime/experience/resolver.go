package experience

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Resolver turns references into values, and checks them. It changes nothing in the world.
type Resolver struct {
	source Source
}

// Resolve returns the T that ref means. What names a T in an error, as in "a Feature".
// Found is false, with no error, for a zero Ref, and on a client for a module of the server's.
func Resolve[T any](r *Resolver, ref Ref, what string) (value T, found bool, err error) {
	given := ref.Value
	if ref.Module != "" {
		given, err = r.source.Module(ref.Module)
	}
	switch {
	case ref.IsZero() || errors.Is(err, ErrPrivate):
		return value, false, nil
	case err != nil:
		return value, false, At(ref.Where, err)
	}
	if value, found = given.(T); found {
		return value, true, nil
	}
	if ref.Module == "" {
		return value, false, At(ref.Where, fmt.Errorf("expected %s, got %s", what, describe(given)))
	}
	return value, false, At(ref.Where, fmt.Errorf("module %q must return %s, but it returns %s", ref.Module, what, describe(given)))
}

// Class resolves a reference to a subclass of base. The class is nil where Resolve finds nothing.
func (r *Resolver) Class(ref Ref, base *engine.Class) (*engine.Class, error) {
	class, found, err := Resolve[*engine.Class](r, ref, "a subclass of "+base.Name())
	if !found {
		return nil, err
	}
	if err := class.Require(base); err != nil {
		return nil, At(ref.Where, err)
	}
	return class, nil
}

// ClassByID returns the class that engine.Class.ID names.
func (r *Resolver) ClassByID(id string) (*engine.Class, error) { return r.source.Class(id) }

func describe(value any) string {
	switch v := value.(type) {
	case nil, bool:
		return "nothing; is its last line a return?"
	case *engine.Class:
		return "the class " + v.Name()
	case *Definition:
		return "an Experience"
	case *Feature:
		return "a Feature"
	case *ActionSet:
		return "an ActionSet"
	case *PawnData:
		return "a PawnData"
	case *gameplay.InputConfig:
		return "an InputConfig"
	case schema.Value:
		return v.String()
	case GrantSource:
		return "an AbilitySet"
	case Action:
		return "an Action"
	default:
		return "something else"
	}
}

var startsWithPlace = regexp.MustCompile(`^[^:\n]+\.\w+:\d+: `)

// At puts a "file:line" before an error, unless it has a place of its own already.
func At(where string, err error) error {
	if err == nil || where == "" || startsWithPlace.MatchString(err.Error()) {
		return err
	}
	return fmt.Errorf("%s: %w", where, err)
}

func (r *Resolver) pawnData(ref Ref) (*gameplay.PawnData, error) {
	declared, found, err := Resolve[*PawnData](r, ref, "a PawnData")
	if !found {
		return nil, err
	}
	data := &gameplay.PawnData{}
	if data.PawnClass, err = r.Class(declared.PawnClass, gameplay.PawnClass); err != nil {
		return nil, err
	}
	if data.CameraMode, err = r.Class(declared.CameraMode, gameplay.CameraModeClass); err != nil {
		return nil, err
	}
	if data.InputConfig, _, err = Resolve[*gameplay.InputConfig](r, declared.InputConfig, "an InputConfig"); err != nil {
		return nil, err
	}
	for _, set := range declared.AbilitySets {
		source, found, err := Resolve[GrantSource](r, set, "an AbilitySet")
		if found {
			var grant gameplay.Grant
			grant, err = source.ResolveGrant(r)
			data.Grants = append(data.Grants, grant)
		}
		if err != nil {
			return nil, At(set.Where, err)
		}
	}
	return data, nil
}

func (r *Resolver) subsystems(refs []Ref) ([]*engine.Class, error) {
	var classes []*engine.Class
	for _, ref := range refs {
		class, err := r.Class(ref, engine.SubsystemClass)
		if class != nil {
			classes, err = append(classes, class), At(ref.Where, engine.CheckSubsystem(class))
		}
		if err != nil {
			return nil, err
		}
	}
	return classes, nil
}

func (r *Resolver) actors(placements []Placement) ([]engine.ActorSpec, error) {
	specs := make([]engine.ActorSpec, 0, len(placements))
	for _, p := range placements {
		class, err := r.Class(p.Class, engine.ActorClass)
		if class != nil {
			specs = append(specs, engine.ActorSpec{Class: class, Name: p.Name, Values: p.Values, LevelID: p.LevelID, Links: p.Links})
			err = At(p.Class.Where, class.CheckValues(p.Values))
		}
		if err != nil {
			return nil, err
		}
	}
	return specs, nil
}
