package lobby

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gamehost/gamehost/host/internal/machine"
	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/scripting"
)

// Reload tries a program in the oldest room. If that takes it, so do the other rooms and all later
// ones; a room that cannot keeps the code that it had, and is named in the report and the error.
func (l *Lobby) Reload(ctx context.Context, program *scripting.Program) (report string, err error) {
	l.reloading.Lock()
	defer l.reloading.Unlock()
	if err := ctx.Err(); err != nil {
		return err.Error(), err
	}
	l.packAhead(program)
	var first *Match
	report, err = room.ErrClosed.Error(), room.ErrClosed
	for _, first = range l.Matches() {
		if report, err = first.reload(program); !errors.Is(err, room.ErrClosed) {
			break
		}
	}
	if err != nil {
		return report, err
	}
	l.mutex.Lock()
	l.program = program
	others := slices.DeleteFunc(slices.Clone(l.matches), func(m *Match) bool { return m == first })
	l.mutex.Unlock()

	failures := make([]error, len(others))
	var reloads sync.WaitGroup
	for i, m := range others {
		reloads.Go(func() {
			if _, err := m.reload(program); err != nil && !errors.Is(err, room.ErrClosed) {
				failures[i] = fmt.Errorf("room %s (%s) keeps its old code: %w", m.Code, m.Playlist.Name, err)
			}
		})
	}
	reloads.Wait()
	if err = errors.Join(failures...); err != nil {
		report += "\n" + err.Error()
	}
	return report, err
}

// packAhead compresses what clients will be sent, which the files keep, so that no frame waits for it.
func (l *Lobby) packAhead(next *scripting.Program) {
	l.mutex.Lock()
	running := l.program
	l.mutex.Unlock()
	next.Files().Pack(running.Files())
}

// reload cannot be called off, since that would leave the rooms on different code.
func (m *Match) reload(program *scripting.Program) (string, error) {
	var report scripting.Report
	err := m.Do(context.Background(), func(server *machine.Server) { report = server.Reload(program) })
	if err != nil || errors.Is(report.Err, machine.ErrStopped) {
		return room.ErrClosed.Error(), room.ErrClosed
	}
	return report.String(), report.Err
}
