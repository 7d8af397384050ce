package level

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// Catalog holds the classes that a map's objects may name.
type Catalog struct {
	BuiltIn []*engine.Class
	Files   *gamefiles.Files
	// Module is experience.Source's.
	Module func(name string) (any, error)
	// Warn is told of a class that was probably meant to be found.
	Warn func(message string)
}

// fold makes "PickupSpawner", "pickup_spawner" and "Pickup Spawner" equal.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// canBePlaced is false for the actors that only the framework spawns, whose names a map may use for other things.
func canBePlaced(class *engine.Class) bool {
	return class != nil && class.IsA(engine.ActorClass) && !slices.ContainsFunc([]*engine.Class{
		gameplay.GameModeClass, gameplay.GameStateClass, gameplay.PlayerStateClass, gameplay.PlayerControllerClass,
		gameplay.HUDClass, gameplay.PlayerCameraManagerClass,
	}, class.IsA)
}

// finder looks each name up once.
type finder struct {
	Catalog
	modules []string
	// byLastPart lists modules under the folded last part of their names.
	byLastPart map[string][]string
	found      map[string]*engine.Class
	folded     map[*engine.Class]map[string]string
}

func newFinder(c Catalog) *finder {
	f := &finder{
		Catalog: c, modules: c.Files.Modules(), byLastPart: map[string][]string{},
		found: map[string]*engine.Class{}, folded: map[*engine.Class]map[string]string{},
	}
	for _, module := range f.modules {
		last := fold(module[strings.LastIndexByte(module, '.')+1:])
		f.byLastPart[last] = append(f.byLastPart[last], module)
	}
	return f
}

// class returns the class that a name written at a place means, or nil.
func (f *finder) class(name, where string) (*engine.Class, error) {
	class, known := f.found[name]
	if known || name == "" {
		return class, nil
	}
	var err error
	if strings.Contains(name, ".") {
		class, err = f.byFullName(name, where)
	} else {
		if class, err = f.byShortName(name); class == nil && err == nil {
			f.warnOfMissingReturn(name, where)
		}
	}
	f.found[name] = class
	return class, err
}

// byFullName finds nothing on a client for a module of the server's.
func (f *finder) byFullName(name, where string) (*engine.Class, error) {
	if !slices.Contains(f.modules, name) {
		folder := name[:strings.IndexByte(name, '.')+1]
		siblings := slices.DeleteFunc(slices.Clone(f.modules), func(module string) bool { return !strings.HasPrefix(module, folder) })
		if len(siblings) > 0 && !f.Files.IsPrivateModule(name) {
			f.Warn(fmt.Sprintf("%s: there is no module %q, so the object is a plain Actor%s", where, name, suggest.Hint(name, siblings)))
		}
		return nil, nil
	}
	class, err := f.onlyClassOf(name, []string{name})
	if class == nil && err == nil {
		err = fmt.Errorf("module %q must return a class of actor that can be placed; is its last line a return?", name)
	}
	return class, err
}

// byShortName tries the game's shared modules first, so that a class that a later release adds changes no map.
// The server's modules come last, so that a client, which lacks them, never finds another class than its server.
func (f *finder) byShortName(name string) (*engine.Class, error) {
	if slices.Contains(f.modules, name) {
		if class, err := f.onlyClassOf(name, []string{name}); class != nil || err != nil {
			return class, err
		}
	}
	var shared, others []string
	for _, module := range f.byLastPart[fold(name)] {
		if strings.HasPrefix(module, "std.") || f.Files.IsPrivateModule(module) {
			others = append(others, module)
		} else {
			shared = append(shared, module)
		}
	}
	if class, err := f.onlyClassOf(name, shared); class != nil || err != nil {
		return class, err
	}
	for _, class := range f.BuiltIn {
		if canBePlaced(class) && fold(class.Name()) == fold(name) {
			return class, nil
		}
	}
	return f.onlyClassOf(name, others)
}

func (f *finder) warnOfMissingReturn(name, where string) {
	for _, module := range f.byLastPart[fold(name)] {
		if value, _ := f.Module(module); value == nil || value == true {
			f.Warn(fmt.Sprintf("%s: the class %q gives a plain Actor, since module %q returns nothing; is its last line a return?", where, name, module))
		}
	}
}

func (f *finder) onlyClassOf(name string, modules []string) (only *engine.Class, err error) {
	var from string
	for _, module := range modules {
		value, err := f.Module(module)
		if err != nil {
			return nil, err
		}
		class, _ := value.(*engine.Class)
		if !canBePlaced(class) || class == only {
			continue
		}
		if only != nil {
			return nil, fmt.Errorf("the class %q could be the module %q or %q; write the whole name", name, from, module)
		}
		only, from = class, module
	}
	return only, nil
}

// members returns the properties and settings of a class by their folded names.
func (f *finder) members(class *engine.Class) map[string]string {
	if f.folded[class] == nil {
		f.folded[class] = map[string]string{}
		for _, name := range slices.Concat(class.SettingNames(), class.Layout().PropertyNames()) {
			f.folded[class][fold(name)] = name
		}
	}
	return f.folded[class]
}
