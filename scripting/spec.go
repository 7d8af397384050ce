//go:build !js

package scripting

import (
	"time"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/spec"
)

// Spec is one *_spec.lua file, and the game folder that it tests.
type Spec struct {
	Path   string
	Source []byte
	Files  *gamefiles.Files
	Limits Limits
	// Filter keeps the tests whose name holds this text.
	Filter string
	Print  func(line string)
	Rig    Rig
	// Started, if set, is given the runtime of the file itself, before any of it runs.
	Started func(*Runtime)
}

// RunSpec runs a file's tests. The file has the game's API and modules but no world, and the global Test to start games with.
func RunSpec(s Spec) []SpecResult {
	r := New(Config{Engine: engine.New(engine.Config{}), Program: Compile(s.Files, s.Limits), Limits: s.Limits, Seed: 1, Print: s.Print})
	defer r.Close()
	if s.Started != nil {
		s.Started(r)
	}
	return spec.Run(s.Path, s.Source, spec.Options{
		VM: r.machine.VM, Filter: s.Filter, Now: time.Now,
		Setup: func(runner *spec.Runner) {
			r.machine.Host = &specHost{rig: s.Rig, runner: runner}
			for _, global := range specAPI().Installed.Globals {
				runner.VM().Globals().RawSetString(global.Name, global.Value)
			}
		},
	})
}

type specHost struct {
	rig    Rig
	runner *spec.Runner
	store  *testStore
}
