//go:build !js

package peer

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting"
)

// Trial tries an edit on the machines that no open room can speak for: the next room of each playlist,
// a client that joins, and a client that is playing. It uses scratch machines, which load and check
// files but open no world, so it may run on any goroutine and no game code but top levels runs.
type Trial struct {
	Config    Config
	Playlists []config.Playlist
	// Playing names the experiences that rooms have open, which after a travel may be no playlist's.
	Playing []string
	// HasClients is false for a standalone game.
	HasClients bool
}

// Run returns why the edit from one program to the next must be refused. What was broken
// before the edit does not count against it, and gets a warning instead.
func (t Trial) Run(running, next *scripting.Program) (warnings []string, err error) {
	experiences := slices.Clone(t.Playing)
	for _, playlist := range t.Playlists {
		err := t.check(engine.DedicatedServer, next, playlist.Experience, playlist.Options)
		switch {
		case err == nil:
			experiences = append(experiences, playlist.Experience)
		case t.check(engine.DedicatedServer, running, playlist.Experience, playlist.Options) == nil:
			return nil, fmt.Errorf("playlist %q could no longer open a room: %w", playlist.Name, err)
		default:
			warnings = append(warnings, fmt.Sprintf("playlist %q was broken before this edit, and still is: %v", playlist.Name, err))
		}
	}
	if !t.HasClients {
		return warnings, nil
	}
	slices.Sort(experiences)
	if err := t.tryOnClients(t.public(running), t.public(next), slices.Compact(experiences)); err != nil {
		return nil, err
	}
	return warnings, nil
}

func (t Trial) public(program *scripting.Program) *scripting.Program {
	return scripting.Compile(program.Files().Public(), t.Config.Limits)
}

func (t Trial) tryOnClients(running, next *scripting.Program, experiences []string) error {
	if len(gamefiles.Diff(running.Files(), next.Files())) == 0 {
		return nil
	}
	var joining, playing error
	done := make(chan struct{})
	go func() {
		defer close(done)
		joining = t.tryJoining(running, next, experiences)
	}()
	playing = t.tryPlaying(running, next, experiences)
	<-done
	for _, err := range []error{joining, playing} {
		if err != nil {
			return fmt.Errorf("the edit would fail on clients, which have no server/ module: %w", err)
		}
	}
	return nil
}

func (t Trial) tryJoining(running, next *scripting.Program, experiences []string) error {
	for _, name := range experiences {
		if err := t.check(engine.Client, next, name, nil); err != nil && t.check(engine.Client, running, name, nil) == nil {
			return err
		}
	}
	return nil
}

// tryPlaying reloads a client that has loaded every module that it can, since a real one may have required any.
func (t Trial) tryPlaying(running, next *scripting.Program, experiences []string) error {
	return t.onScratch(engine.Client, running, nil, func(m *Machine) error {
		// The errors are those of the running code, and no fault of the edit's.
		for _, name := range experiences {
			_ = m.director.Check(name)
		}
		for _, name := range running.Files().Modules() {
			_, _ = m.scripts.Source().Module(name)
		}
		return m.scripts.Reload(next, nil).Err
	})
}

func (t Trial) check(mode engine.NetMode, program *scripting.Program, experience string, options map[string]any) error {
	return t.onScratch(mode, program, options, func(m *Machine) error { return m.director.Check(experience) })
}

// onScratch runs f on a new machine that prints and logs nothing.
func (t Trial) onScratch(mode engine.NetMode, program *scripting.Program, options map[string]any, f func(*Machine) error) (err error) {
	quiet := t.Config
	quiet.Debugging = Debugging{}
	quiet.Log = slog.New(slog.DiscardHandler)
	quiet.Print = func(string) {}
	m := &Machine{}
	m.Guard(func() {
		m.startEngine(quiet, mode, nil)
		m.startScripts(program, options)
		defer m.scripts.Close()
		err = f(m)
	})
	return errors.Join(err, m.failure)
}
