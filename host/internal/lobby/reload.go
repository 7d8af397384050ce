package lobby

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/scripting"
)

// Reload moves every room to a program or, with an error, none. It logs the outcome, and returns the report.
//
//  1. Each room is asked what it plays. That also finds the rooms that are stuck, while the others still run.
//  2. A peer.Trial tries the program for the playlists and the clients.
//  3. The rooms vote: each runs the new modules, and checks its live objects against them. It then waits
//     for the others, since a frame in between could spawn something that changes its answer.
//  4. All adopt the program, or all undo it. A room that was stuck catches up when it comes back.
//
// Once it has started it cannot be called off, so that an edit is not lost with the request that asked for it.
func (l *Lobby) Reload(ctx context.Context, program *scripting.Program) (report string, err error) {
	l.reloading.Lock()
	defer l.reloading.Unlock()
	if err := ctx.Err(); err != nil {
		return err.Error(), err
	}
	running := l.program.Load()
	var packing sync.WaitGroup
	packing.Go(func() { program.Files().Pack(running.Files()) }) // the files keep it, so that no frame waits for it
	warnings, err := l.prepareTrial().Run(running, program)
	packing.Wait()
	if err != nil {
		return l.refuse(l.explain(program, err))
	}
	ballots, err := l.vote(program)
	if err != nil {
		return l.refuse(err)
	}
	return l.describe(ballots, warnings), nil
}

func (l *Lobby) prepareTrial() peer.Trial {
	l.mutex.Lock()
	trial := peer.Trial{Config: l.config.Server.Config, HasClients: l.config.Server.Mode != config.ModeStandalone}
	trial.Playlists = slices.Clone(l.config.Playlists)
	usual := l.directory.Usual()
	if !slices.ContainsFunc(trial.Playlists, func(p config.Playlist) bool { return p.Name == usual.Name }) {
		trial.Playlists = append(trial.Playlists, usual)
	}
	l.mutex.Unlock()

	var mutex sync.Mutex
	var asking sync.WaitGroup
	for _, m := range l.Matches() {
		asking.Go(func() {
			var experience string
			var listens bool
			err := m.Read(context.Background(), func(server *peer.Server) {
				experience, listens = server.Director().Current().Name, server.Driver() != nil
			})
			if err == nil {
				mutex.Lock()
				defer mutex.Unlock()
				trial.Playing = append(trial.Playing, experience)
				trial.HasClients = trial.HasClients || listens
			}
		})
	}
	asking.Wait()
	return trial
}

// explain prefers a room's own error to the trial's. Only a room lets the top levels print,
// and a plain mistake should read the same whichever of the two meets it.
func (l *Lobby) explain(program *scripting.Program, trialErr error) error {
	for _, m := range l.Matches() {
		var report scripting.Report
		err := m.Reload(program, room.ReloadSteps{Approve: func() error { return trialErr }, Finish: func(r scripting.Report) { report = r }})
		if err == nil && !errors.Is(report.Err, peer.ErrStopped) && !m.outdated.Load() {
			return refusedBy{report}
		}
	}
	return trialErr
}

// refusedBy is an error with the report of the room that it came from.
type refusedBy struct{ report scripting.Report }

func (r refusedBy) Error() string { return r.report.Err.Error() }
func (r refusedBy) Unwrap() error { return r.report.Err }

func (l *Lobby) refuse(err error) (string, error) {
	text := "reload failed, so nothing changed:\n  " + strings.ReplaceAll(err.Error(), "\n", "\n  ")
	if refused, ok := errors.AsType[refusedBy](err); ok {
		text = refused.report.String()
	}
	l.config.Server.Log.Error(text, "category", "reload")
	return text, err
}

// describe gives the oldest room's report, then what the others have to add. The rooms have logged their own.
func (l *Lobby) describe(ballots []*ballot, warnings []string) string {
	var lines []string
	said := map[string]bool{}
	for _, b := range ballots {
		switch {
		case errors.Is(b.err, room.ErrHeld):
			warnings = append(warnings, fmt.Sprintf("%s is stopped in the debugger, and gets the new code when its frame has ended", b.match))
		case errors.Is(b.err, room.ErrStuck), b.err == nil && errors.Is(b.report.Err, errOutvoted):
			warnings = append(warnings, fmt.Sprintf("%s is stuck, and gets the new code if it comes back", b.match))
		case errors.Is(b.err, room.ErrClosed):
		case b.report.Err != nil:
			warnings = append(warnings, fmt.Sprintf("%s keeps its old code: %v", b.match, b.report.Err))
		case len(lines) == 0:
			lines = append(lines, b.report.String())
			for _, line := range details(b.report) {
				said[line] = true
			}
		default:
			for _, line := range details(b.report) {
				if !said[line] {
					said[line] = true
					lines = append(lines, fmt.Sprintf("in %s: %s", b.match, line))
				}
			}
		}
	}
	if len(lines) == 0 {
		lines = append(lines, "no open room runs the new code yet; new rooms will")
	}
	for _, warning := range warnings {
		l.config.Server.Log.Warn(warning, "category", "reload")
		lines = append(lines, "warning: "+warning)
	}
	return strings.Join(lines, "\n  ")
}

// details returns the lines of a report that can differ between rooms.
func details(report scripting.Report) []string {
	lines := slices.Clone(report.Notes)
	for _, warning := range report.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	for _, old := range report.StillOld {
		lines = append(lines, "still old: "+old)
	}
	return lines
}

// catchUp moves a room that has missed a reload to the newest code. It runs before each frame.
func (m *Match) catchUp(server *peer.Server) {
	newest := m.lobby.program.Load()
	if newest == server.Program() || newest == m.refused {
		return
	}
	err := server.Reload(newest, nil).Err
	m.noteOutcome(newest, err)
	if err != nil {
		m.lobby.config.Server.Log.Error(fmt.Sprintf("%s missed a reload and cannot take it, so it keeps its old code, "+
			"and no playlist leads to it: %v", m, err), "category", "reload", "room", m.Code)
	}
}

// noteOutcome records whether the room could take the newest program. It runs on the room's goroutine.
func (m *Match) noteOutcome(newest *scripting.Program, err error) {
	m.refused = nil
	if err != nil {
		m.refused = newest
	}
	m.outdated.Store(err != nil)
}
