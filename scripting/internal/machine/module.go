package machine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/carry"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// module is one run of a file.
type module struct {
	path, name string
	carry.Version
	// order rises with each file that runs for the first time.
	order int
	// value is what the file returned, or true for nothing.
	value   lua.LValue
	classes []*class
	// held has the functions that its top level gave to Go code.
	held []*lua.LFunction
	// needs holds the paths whose change makes this module run again; sought, where each name that it required led.
	needs          map[string]bool
	sought         map[string]string
	isServerScript bool
	// previous is the run that this one replaces, while this one runs.
	previous *module
	// liveConstants holds what previous's classes had been assigned.
	liveConstants map[*class]map[string]lua.LValue
}

func (mod *module) class(name string) *class {
	if mod != nil {
		for _, c := range mod.classes {
			if c.Name() == name {
				return c
			}
		}
	}
	return nil
}

type moduleSet struct {
	loaded map[string]*module
	// replaced holds the modules that a reload in progress runs again.
	replaced map[string]*module
	started  int
	// failed keeps a broken file from running again at every use.
	failed map[string]error
	// paths caches where the names of modules lead.
	paths      map[string]string
	running    []*module
	subclasses map[*engine.Class][]*class
}

func newModuleSet() moduleSet {
	return moduleSet{
		loaded: map[string]*module{}, replaced: map[string]*module{}, failed: map[string]error{}, paths: map[string]string{},
		subclasses: map[*engine.Class][]*class{},
	}
}

// current returns the module whose top level is running, or nil.
func (s *moduleSet) current() *module {
	if len(s.running) == 0 {
		return nil
	}
	return s.running[len(s.running)-1]
}

func (m *Machine) depend(mod *module, path string) {
	if !mod.needs[path] {
		mod.needs[path] = true
		m.change.onUndo(func() { delete(mod.needs, path) })
	}
}

// require is Lua's. On a client it gives nil for a server/ module, so that a shared file can name one.
func (m *Machine) require(L *lua.LState, name string) lua.LValue {
	value, err := m.Require(name)
	if errors.Is(err, ErrPrivate) {
		return lua.LNil
	}
	if given := m.VM.Loaded().RawGetString(name); errors.Is(err, gamefiles.ErrNotFound) && given != lua.LNil {
		return given
	}
	check(L, err)
	return value
}

// Require returns what the module of that name returns, or true if that is nothing, and runs it if it has not run.
// On a client the error for a server/ module wraps ErrPrivate.
func (m *Machine) Require(name string) (lua.LValue, error) {
	loaded, err := m.requireModule(name)
	if err != nil {
		return lua.LNil, err
	}
	return loaded.value, nil
}

// RunFile is Require for any Lua file of the snapshot, by its path.
func (m *Machine) RunFile(path string) (lua.LValue, error) {
	loaded, err := m.load(path)
	if err != nil {
		return lua.LNil, err
	}
	return loaded.value, nil
}

func (m *Machine) requireModule(name string) (*module, error) {
	path, err := m.ModulePath(name)
	if requirer := m.modules.current(); requirer != nil {
		requirer.sought[name] = path
	}
	if err != nil {
		return nil, err
	}
	return m.load(path)
}

// ModulePath returns the file of a module, without running it.
func (m *Machine) ModulePath(name string) (string, error) {
	if path, known := m.modules.paths[name]; known {
		return path, nil
	}
	if m.IsSkipped(name) {
		return "", fmt.Errorf("module %q %w", name, ErrPrivate)
	}
	path, err := m.program.Files().ModulePath(name)
	if err == nil {
		m.modules.paths[name] = path
	}
	return path, err
}

// load is the one way in which a game's file runs. A load that fails leaves nothing behind.
func (m *Machine) load(path string) (*module, error) {
	s := &m.modules
	if requirer := s.current(); requirer != nil {
		requirer.needs[path] = true
	}
	if loaded := s.loaded[path]; loaded != nil {
		return loaded, nil
	}
	if err := s.failed[path]; err != nil {
		return nil, err
	}
	if start := slices.IndexFunc(s.running, func(mod *module) bool { return mod.path == path }); start >= 0 {
		return nil, errCycle(s.running[start:])
	}
	if err := m.program.Check(path); err != nil {
		return nil, err
	}
	err := m.attempt(func() error {
		if err := m.run(program.FileOf(m.program, path)); err != nil {
			return err
		}
		if err := m.loadServerScripts(); err != nil {
			return err
		}
		return m.runChecks()
	})
	if err != nil {
		s.failed[path] = err
		return nil, err
	}
	return s.loaded[path], nil
}

func errCycle(circle []*module) error {
	var names []string
	for _, mod := range circle {
		names = append(names, mod.name)
	}
	return fmt.Errorf("modules require each other in a cycle: %s -> %s; require one of them inside the function that uses it, "+
		"or name its class by a string there", strings.Join(names, " -> "), names[0])
}

// loadServerScripts waits for the outermost module, so that a server script may require any module without a cycle.
func (m *Machine) loadServerScripts() error {
	for c := m.change; len(m.modules.running) == 0 && len(c.serverScripts) > 0; {
		scripts := c.serverScripts
		c.serverScripts = nil
		for _, script := range scripts {
			if err := m.loadServerScript(script); err != nil {
				return err
			}
		}
	}
	return nil
}
