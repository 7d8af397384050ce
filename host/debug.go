package host

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/gamehost/gamehost/host/internal/debugger"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/scripting"
)

// Launch is a program that an editor has asked to debug.
type Launch struct {
	// Program is an experience, a spec or a recording, and Args are flags of the command that runs it.
	Program string
	Args    []string
	// Options put the machines of New, RunSpecs or Replay under the debugger, and their output in the editor.
	Options Options
	// Errors is the editor's console too.
	Errors io.Writer
}

// ServeDebugAdapter speaks the Debug Adapter Protocol to an editor, until it disconnects. For a launch request it
// calls run, which returns the program's exit code when that has ended, or soon after ctx has.
func ServeDebugAdapter(ctx context.Context, in io.Reader, out io.Writer, run func(ctx context.Context, launch Launch) int) error {
	return debugger.Adapt(ctx, in, out, func(ctx context.Context, launch debugger.Launch) int {
		options := Options{Output: launch.Output, logOutput: launch.Errors, debugger: launch.Debugger}
		return run(ctx, Launch{Program: launch.Program, Args: launch.Args, Options: options, Errors: launch.Errors})
	})
}

// debugging is the zero value unless an editor has launched the program.
func (o Options) debugging() peer.Debugging {
	if o.debugger == nil {
		return peer.Debugging{}
	}
	return peer.Debugging{Debugger: o.debugger}
}

// debugSpec has the debugger follow the Lua of a spec file itself, until stop is called.
func (o Options) debugSpec(spec *scripting.Spec) (stop func()) {
	if o.debugger == nil {
		return func() {}
	}
	follower := o.debugger.Follow(spec.Path, peer.RunJobs)
	spec.Started = follower.BetweenFrames
	return follower.Close
}

// setUpDebugger must come before anything copies h.server.
func (h *Host) setUpDebugger(options Options) error {
	h.debugger = options.debugger
	switch {
	case h.settings.Production && h.debugger != nil:
		return errors.New("a game cannot be debugged under --production")
	case h.settings.Production:
		return nil
	case h.debugger == nil:
		h.debugger = debugger.New(h.game.Root())
	}
	h.server.Debugging = peer.Debugging{Debugger: h.debugger, Name: "Server"}
	return nil
}

// offerDebugger lets an editor on this machine find the game by its folder, until withdraw is called.
func (h *Host) offerDebugger() (withdraw func()) {
	if h.devUI == nil || h.game.Root() == "" {
		return func() {}
	}
	contact := debugger.Contact{Address: onThisMachine(strings.TrimPrefix(h.Addresses().Admin, "http://")), Token: h.devUI.Token()}
	withdraw, err := contact.Publish(h.game.Root())
	if err != nil {
		h.log.Warn("an editor cannot attach to this game: "+err.Error(), "category", "host")
		return func() {}
	}
	return withdraw
}
