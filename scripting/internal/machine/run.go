package machine

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/scripting/internal/carry"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// run runs a file's top level, and carries over the state of the run that it replaces.
func (m *Machine) run(file *program.File) error {
	s := &m.modules
	mod := s.begin(file)
	var earlier carry.Version
	if mod.previous != nil {
		earlier = mod.previous.Version
	}
	var main *lua.LFunction
	main, mod.Cells = m.VM.LoadModule(file.Chunk, earlier.Cells)
	if file.IsStandard {
		main.Env = m.standardGlobals
	}
	variables := localsOf(file.Chunk, mod.Cells)

	run := carry.NewRun(m.change.onUndo)
	result, err := m.runRecorded(mod, main, run)
	if err != nil {
		return err
	}
	if result == lua.LTrue && mod.previous != nil && mod.previous.value != lua.LTrue && !mod.previous.isServerScript {
		return program.PlaceAt(m.program, mod.path, lastLineOf(main)).
			Errorf("the module returned %s, and now returns nothing; is its last line missing?", Describe(mod.previous.value))
	}
	for i, local := range file.Chunk.Locals() {
		variables[i].Value = mod.Cells[local.Key].Value()
	}
	mod.Start = run.Finish(earlier.Start, result, append(variables, mod.constants()...))
	mod.value, mod.previous, mod.liveConstants = mod.Start.Result(), nil, nil
	s.loaded[mod.path] = mod
	m.change.onUndo(func() { delete(s.loaded, mod.path) })
	return nil
}

func (s *moduleSet) begin(file *program.File) *module {
	s.started++
	mod := &module{
		path: file.Path, name: file.Path, order: s.started, previous: s.replaced[file.Path],
		needs: map[string]bool{}, sought: map[string]string{},
	}
	mod.Index = file.Index
	if name, named := gamefiles.ModuleName(file.Path); named {
		mod.name = name
	}
	if mod.previous != nil {
		mod.order, mod.liveConstants = mod.previous.order, map[*class]map[string]lua.LValue{}
		for _, c := range mod.previous.classes {
			mod.liveConstants[c] = c.own
		}
	}
	return mod
}

// runRecorded gives the top level a budget of its own, since any callback may be the first to need a module.
func (m *Machine) runRecorded(mod *module, main *lua.LFunction, run *carry.Run) (result lua.LValue, err error) {
	s := &m.modules
	s.running = append(s.running, mod)
	outer := m.VM.RecordWrites(run)
	m.VM.WithOwnBudget(func() { result, err = m.VM.Call1(main, lua.LString(mod.name)) })
	m.VM.RecordWrites(outer)
	s.running = s.running[:len(s.running)-1]
	if result == lua.LNil {
		result = m.VM.Loaded().RawGetString(mod.name) // a library may have put itself there
	}
	if result == lua.LNil {
		result = lua.LTrue
	}
	return result, err
}

func lastLineOf(main *lua.LFunction) int { return slices.Max(main.Proto.DbgSourcePositions) }

func localsOf(chunk *lua51.Chunk, cells lua51.Cells) []carry.Variable {
	variables := make([]carry.Variable, len(chunk.Locals()))
	for i, local := range chunk.Locals() {
		cell := cells[local.Key]
		variables[i] = carry.Variable{Name: carry.Name{Key: lua.LString(local.Key)}, Live: cell.Value(), Set: cell.SetValue}
	}
	return variables
}

// constants returns what the module assigned to its classes beside methods, as in Hero.all = {}.
func (mod *module) constants() (variables []carry.Variable) {
	for _, c := range mod.classes {
		own, live := c.own, mod.liveConstants[c]
		for _, name := range constantNames(own) {
			v := carry.Variable{Name: carry.Name{Scope: c.Name(), Key: lua.LString(name)}, Live: lua.LNil, Value: own[name]}
			if live[name] != nil {
				v.Live = live[name]
			}
			v.Set = func(value lua.LValue) { assign(own, name, value) }
			variables = append(variables, v)
		}
		for name, value := range live {
			if own[name] == nil && c.addedInPlay[name] {
				own[name] = value
			}
		}
	}
	return variables
}

func constantNames(own map[string]lua.LValue) (names []string) {
	for name, value := range own {
		if value.Type() != lua.LTFunction {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
