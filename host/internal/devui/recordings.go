package devui

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	maxListedRecordings = 200
	// Each open replay holds a whole game, so opening one more closes the oldest.
	maxOpenReplays = 4
)

var errReplayIsReadOnly = errors.New("a replay cannot be changed, and runs no Lua but its own")

type recordingView struct {
	Name    string
	Size    int64
	Written time.Time
}

// listRecordings gives the newest first.
func (d *Server) listRecordings(context.Context, address) ([]recordingView, error) {
	views := []recordingView{}
	for _, path := range d.config.Recordings() {
		if info, err := os.Stat(path); err == nil {
			views = append(views, recordingView{filepath.Base(path), info.Size(), info.ModTime()})
		}
	}
	slices.SortStableFunc(views, func(a, b recordingView) int { return b.Written.Compare(a.Written) })
	return views[:min(len(views), maxListedRecordings)], nil
}

// viewer returns the one that plays a recording, and opens it if need be. The name is only ever looked up in the host's list.
func (d *Server) viewer(name string) (*viewer, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.closing.Err() != nil {
		return nil, errReplayClosed
	}
	d.viewers = slices.DeleteFunc(d.viewers, (*viewer).hasEnded)
	if at := slices.IndexFunc(d.viewers, func(v *viewer) bool { return v.name == name }); at >= 0 {
		return d.viewers[at], nil
	}
	paths := d.config.Recordings()
	at := slices.IndexFunc(paths, func(path string) bool { return filepath.Base(path) == name })
	if at < 0 {
		return nil, fmt.Errorf("there is no recording %.80q", name)
	}
	if len(d.viewers) == maxOpenReplays {
		d.viewers[0].close()
		d.viewers = d.viewers[1:]
	}
	ctx, cancel := context.WithCancel(d.closing)
	v := &viewer{name: name, commands: make(chan func()), close: cancel, done: make(chan struct{})}
	d.viewers = append(d.viewers, v)
	d.playing.Go(func() { v.run(ctx, paths[at], d.config.Replay) })
	return v, nil
}

func (d *Server) closeViewer(name string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if at := slices.IndexFunc(d.viewers, func(v *viewer) bool { return v.name == name }); at >= 0 {
		d.viewers[at].close()
		d.viewers = slices.Delete(d.viewers, at, at+1)
	}
}

type replayRequest struct {
	address
	// Reopen reads the file afresh, since its match may have gone on.
	Reopen bool
	// What is nil stays as it is. Seek is the frame to go to.
	Paused *bool
	Speed  *float64
	Seek   *int
}

const minReplaySpeed, maxReplaySpeed = 0.05, 16

func (d *Server) steerReplay(ctx context.Context, r replayRequest) (done, error) {
	if r.Speed != nil && (*r.Speed < minReplaySpeed || *r.Speed > maxReplaySpeed) {
		return done{}, fmt.Errorf("a replay's speed is from %g to %d", minReplaySpeed, maxReplaySpeed)
	}
	if r.Reopen {
		d.closeViewer(r.Replay)
	}
	v, err := d.viewer(r.Replay)
	if err != nil {
		return done{}, err
	}
	return done{}, v.call(ctx, func() { v.steer(r) })
}

// OpenReplay starts to play one of the Recordings. It returns the link to it under a base, or why it cannot be played.
func (d *Server) OpenReplay(ctx context.Context, base, name string) (link string, err error) {
	_, err = d.steerReplay(ctx, replayRequest{address: address{Replay: name}})
	return base + "/dashboard?" + url.Values{"token": {d.token}, "replay": {name}}.Encode(), err
}
