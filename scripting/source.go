package scripting

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/level"
	"github.com/gamehost/gamehost/scripting/internal/machine"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// Source returns the game's experiences and modules, for an experience.Director.
func (r *Runtime) Source() experience.Source { return source{r.machine} }

type source struct{ machine *machine.Machine }

func (s source) Experience(name string) (*experience.Definition, error) {
	path, err := s.machine.Program().Files().ExperiencePath(name)
	if err != nil {
		return nil, err
	}
	value, err := s.machine.RunFile(path)
	if err != nil {
		return nil, err
	}
	declared, isExperience := s.toGo(value).(*experience.Definition)
	if !isExperience {
		got := "nothing"
		if value != lua.LTrue {
			got = machine.Describe(value)
		}
		return nil, fmt.Errorf("%s: the file must end with \"return Experience{ ... }\", but it returns %s", path, got)
	}
	named := *declared // two files may return one definition
	named.Name = name
	return &named, nil
}

func (s source) Module(name string) (any, error) {
	value, err := s.machine.Require(name)
	if errors.Is(err, machine.ErrPrivate) {
		return nil, experience.ErrPrivate
	}
	return s.toGo(value), err
}

// IsPrivate reports whether clients lack a module.
func (s source) IsPrivate(module string) bool {
	return s.machine.Program().Files().IsPrivateModule(module)
}

// toGo opens what a module returned. A plain table is left as it is, since no part of an experience is one.
func (s source) toGo(value lua.LValue) any {
	if value.Type() != lua.LTTable {
		if converted, err := s.machine.ToGo(value); err == nil {
			return converted
		}
	}
	return value
}

func (s source) Map(experienceName, path string) (string, []experience.Placement, error) {
	files := s.machine.Program().Files()
	from, err := files.ExperiencePath(experienceName)
	if err != nil {
		return "", nil, err
	}
	tiled, err := program.MapsOf(s.machine.Program()).Get(from, path)
	if err != nil {
		return "", nil, err
	}
	placements, err := tiled.Placements(level.Catalog{
		BuiltIn: s.machine.Natives(), Files: files, Module: s.Module,
		Warn: func(message string) { s.machine.Engine.Log().Warn(message, "category", "experience") },
	})
	return tiled.Name(), placements, err
}

// MapView and IsPlainWall make it a display.MapSource.
func (s source) MapView(name string) *display.MapView {
	return program.MapsOf(s.machine.Program()).View(name)
}

func (source) IsPlainWall(a *engine.Actor) bool { return level.IsPlainWall(a) }

func (s source) Class(id string) (*engine.Class, error) { return s.machine.ClassByID(id) }
