package rig

import (
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/replay"
	"github.com/gamehost/gamehost/scripting"
)

// Replay is what a spec's Test.Replay returns.
type Replay struct {
	probe
	player *replay.Player
	// stopped is set once the game has shut down or failed.
	stopped bool
}

// Replay returns a *Replay at its first frame. It runs the rig's code, unless it is told to run the recorded.
func (r Rig) Replay(file string, recordedCode bool) (scripting.RigMachine, error) {
	g := &Replay{}
	output := g.machineConfig(r, 0)
	options := replay.Options{Classes: r.Classes, Print: output.Print, Log: output.Log, Debugging: r.Debugging}
	if !recordedCode {
		options.Game = r.Files
	}
	var err error
	if g.player, err = replay.Open(r.findRecording(file), options); err != nil {
		return nil, err
	}
	if err := g.player.Err(); err != nil {
		g.player.Close()
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	g.machine = &g.player.Server().Machine
	return g, nil
}

// findRecording returns the path in the first of the rig's folders that has the file, or else in the last.
func (r Rig) findRecording(file string) string {
	path := file
	for _, folder := range r.Folders {
		if filepath.IsAbs(file) {
			break
		}
		path = filepath.Join(folder, file)
		if _, err := os.Stat(path); err == nil {
			break
		}
	}
	return path
}

// Step plays that many seconds, to the nearest frame. Past the recording's end the game goes on with no input.
func (g *Replay) Step(seconds float64) {
	dt := g.player.FrameSeconds()
	if dt == 0 {
		dt = 1.0 / framesPerSecond
	}
	for frames := math.Round(seconds / dt); frames > 0 && !g.stopped; frames-- {
		if !g.player.Step() {
			g.player.Server().Step(dt)
		}
		g.noticeFailure()
	}
}

// PlayToEnd plays up to the last frame, before the match's shutdown.
func (g *Replay) PlayToEnd() {
	for !g.stopped && g.player.Step() {
	}
	g.noticeFailure()
}

func (g *Replay) noticeFailure() {
	for _, err := range []error{g.player.Err(), g.player.Server().Err()} {
		if err != nil && !g.stopped {
			g.reportFailure(err)
			g.stopped = true
			g.player.Server().Stop(peer.ReasonForClients(err, false))
		}
	}
}

// Frame returns the number of the recording's frame that was played last.
func (g *Replay) Frame() int { return g.player.Frame() }

// Difference says where the game first differed from the match, or is empty.
func (g *Replay) Difference() string {
	if difference := g.player.Difference(); difference != nil {
		return difference.String()
	}
	return ""
}

// Stop shuts the server down in order.
func (g *Replay) Stop() {
	g.stopped = true
	g.player.Server().Stop("The server is shutting down")
}

// Close ends the game, and returns the errors that the test has not read.
func (g *Replay) Close() (unread []string) {
	g.Stop()
	g.player.Close()
	return g.Errors()
}
