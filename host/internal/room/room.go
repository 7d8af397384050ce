// Package room runs one match on a goroutine of its own, against the wall clock.
package room

import (
	"context"
	"errors"
	"time"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/scripting"
)

// Config sets up a room.
type Config struct {
	Server   peer.ServerConfig
	TickRate int
	// Program gives the server its code. It runs on the room's goroutine, and may wait.
	Program func() *scripting.Program
	// BeforeFrame, if set, runs on the room's goroutine before each frame.
	BeforeFrame func(*peer.Server)
	// AfterFrame, if set, runs on the room's goroutine after each frame, with the time that the frame took,
	// and with 0 when the server has stopped.
	AfterFrame func(*peer.Server, time.Duration)
	// WhileHeld must be set if the server has a debugger. It reads the network, calls keepAlive, and sends.
	WhileHeld func(keepAlive func())
}

// Room owns a server. Other goroutines change its game through Post, Apply and Reload, and look at it through Read.
type Room struct {
	config   Config
	commands chan func(*peer.Server)
	stop     chan string
	loaded   chan struct{}
	done     chan struct{}
	err      error
	pause    pause
	progress progress
	holding  holding

	frameTimes FrameTimes
}

// Commands past this many wait, or are refused.
const queueLength = 1024

// ErrClosed is returned for a command to a room that has ended.
var ErrClosed = errors.New("the room has closed")

// Open starts a room.
func Open(config Config) *Room {
	r := &Room{
		config: config, commands: make(chan func(*peer.Server), queueLength),
		stop: make(chan string, 1), loaded: make(chan struct{}), done: make(chan struct{}),
	}
	r.progress.stuck = make(chan struct{})
	r.holding.set(false)
	go func() {
		defer close(r.done)
		r.err = r.run()
	}()
	return r
}

func (r *Room) run() error {
	settings := r.config.Server
	settings.Debugging.Hold = r.hold
	r.Idle(func() { settings.Program = r.config.Program() })
	server, err := peer.NewServer(settings)
	if err != nil {
		return err
	}
	reason := r.play(server)
	r.progress.stopping.Store(true)
	r.progress.steps.Add(1)
	server.Stop(reason)
	for len(r.commands) > 0 { // a stopped server answers each, and closes a connection with a reason
		command := <-r.commands
		server.Guard(func() { command(server) })
	}
	r.afterFrame(server, 0)
	return server.Err()
}

// play returns the reason that clients are given.
func (r *Room) play(server *peer.Server) string {
	clock := NewSharedClock(r.config.TickRate)
	defer clock.Stop()
	announce := r.loaded
	for server.Err() == nil {
		select {
		case reason := <-r.stop:
			return reason
		case command := <-r.commands:
			server.Guard(func() { command(server) })
		case <-clock.Due():
			started := time.Now()
			r.holding.spent = 0
			if r.config.BeforeFrame != nil {
				server.Guard(func() { r.config.BeforeFrame(server) })
			}
			r.pause.step(server, clock.Advance(started))
			r.afterFrame(server, max(time.Since(started)-r.holding.spent, 1)) // a coarse clock may give 0
			r.progress.steps.Add(1)
			if announce != nil && server.IsLoaded() {
				close(announce)
				announce = nil
			}
		}
	}
	return peer.ReasonForClients(server.Err(), r.config.Server.Production)
}

func (r *Room) afterFrame(server *peer.Server, took time.Duration) {
	if !r.IsPaused() { // a designer who pauses at a slow frame still wants to see it
		r.frameTimes.Add(took)
	}
	if r.config.AfterFrame != nil {
		server.Guard(func() { r.config.AfterFrame(server, took) })
	}
}

// Post queues an input, for between two frames. It reports false if the room is closed or too far behind.
func (r *Room) Post(in peer.Input) bool {
	select {
	case <-r.done:
		return false
	default:
	}
	select {
	case r.commands <- func(server *peer.Server) { server.Apply(in) }:
		return true
	default:
		return false
	}
}

// Apply gives the game an input between two frames, and waits. Its results may be read only if there is no error.
func (r *Room) Apply(ctx context.Context, in peer.Input) error {
	taken := false
	err := r.do(ctx, func(server *peer.Server) { taken = server.Apply(in) && server.Err() == nil })
	if err == nil && !taken {
		return ErrClosed
	}
	return err
}

// ReloadSteps are a caller's parts of a reload. They run on the room's goroutine, even after Reload has given up on it.
type ReloadSteps struct {
	// Begin may be nil. Its error calls the reload off before any code runs.
	Begin func() error
	// Approve is as for the server's Reload.
	Approve func() error
	Finish  func(scripting.Report)
}

// Reload has the server try another generation of code, between two frames, and waits.
func (r *Room) Reload(program *scripting.Program, steps ReloadSteps) error {
	return r.do(context.Background(), func(server *peer.Server) {
		var report scripting.Report
		if steps.Begin != nil {
			report.Err = steps.Begin()
		}
		if report.Err == nil {
			report = server.Reload(program, steps.Approve)
		}
		steps.Finish(report)
	})
}

// Read runs f between two frames, and waits for it. F must change nothing and run no game code, since a replay will not.
func (r *Room) Read(ctx context.Context, f func(*peer.Server)) error { return r.do(ctx, f) }

// do runs f between two frames, and waits for it. If ctx ends first, or the room gets stuck or is held, f may still run.
func (r *Room) do(ctx context.Context, f func(*peer.Server)) error {
	if r.IsStuck() {
		return ErrStuck
	}
	if r.IsHeld() {
		return ErrHeld
	}
	stuck, held := r.progress.whenStuck(), r.holding.whenHeld()
	ran := make(chan struct{})
	queue := r.commands
	for {
		select {
		case queue <- func(server *peer.Server) {
			defer close(ran)
			f(server)
		}:
			queue = nil
		case <-ran:
			return nil
		case <-r.done:
			return ErrClosed
		case <-stuck:
			return ErrStuck
		case <-held:
			return ErrHeld
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Loaded is closed when the room's first experience has loaded.
func (r *Room) Loaded() <-chan struct{} { return r.loaded }

// Done is closed when the room has ended.
func (r *Room) Done() <-chan struct{} { return r.done }

// Stop asks the room to end the match in order, and to tell its clients the reason.
func (r *Room) Stop(reason string) {
	select {
	case r.stop <- reason:
	default:
	}
}

// Close stops the room, and waits. It returns why the room failed, if it did.
func (r *Room) Close(reason string) error {
	r.Stop(reason)
	<-r.done
	return r.err
}
