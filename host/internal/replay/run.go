package replay

import (
	"context"
	"log/slog"
	"slices"
	"sync/atomic"

	"github.com/gamehost/gamehost/host/internal/command"
	"github.com/gamehost/gamehost/host/internal/logging"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/internal/gamefiles"
)

// run is one server that plays a recording.
type run struct {
	server *peer.Server
	edit   *gamefiles.Patch
	// printed and logged are the lines and the errors of the latest frame.
	printed, logged []string
	errorTap        logging.ErrorTap
	// A native class may log from a goroutine of its own, which reads these.
	frame       atomic.Int64
	isDiscarded atomic.Bool
}

func startRun(f *file, first recording.Frame, edit *gamefiles.Patch, options Options) (*run, error) {
	r := &run{edit: edit}
	handler := slog.DiscardHandler
	if options.Log != nil {
		handler = options.Log.Handler()
	}
	config := peer.Config{Classes: options.Classes, Log: slog.New(r.errorTap.Handler(runLog{handler, r})), Print: func(line string) {
		r.printed = append(r.printed, peer.NotedLine(line))
		if options.Print != nil && !r.isDiscarded.Load() {
			options.Print(line)
		}
	}}
	config.Debugging = options.Debugging.Named("Replay")
	first, err := r.edited(first)
	if err != nil {
		return nil, err
	}
	r.server, err = peer.StartReplay(peer.Replay{Config: config, Header: f.header, Inputs: command.All, Whole: f.entries}, first)
	if err != nil {
		return nil, err
	}
	r.logged = r.errorTap.Take()
	return r, nil
}

func (r *run) play(frame recording.Frame) error {
	r.printed = nil
	r.frame.Add(1)
	frame, err := r.edited(frame)
	if err != nil {
		return err
	}
	err = r.server.Play(frame)
	r.logged = r.errorTap.Take()
	return err
}

func (r *run) edited(frame recording.Frame) (_ recording.Frame, err error) {
	if r.edit == nil {
		return frame, nil
	}
	frame.Code = slices.Clone(frame.Code)
	for i, code := range frame.Code {
		if frame.Code[i], err = code.Patched(*r.edit); err != nil {
			break
		}
	}
	return frame, err
}

// discard stops the server, and keeps what that prints and logs from the caller. The run may be nil.
func (r *run) discard() {
	if r != nil {
		r.isDiscarded.Store(true)
		r.server.Stop("The replay has ended")
	}
}

// runLog adds the frame's number to each record.
type runLog struct {
	next slog.Handler
	run  *run
}

func (h runLog) Enabled(ctx context.Context, level slog.Level) bool {
	return !h.run.isDiscarded.Load() && h.next.Enabled(ctx, level)
}

func (h runLog) Handle(ctx context.Context, record slog.Record) error {
	record = record.Clone()
	record.Add("frame", h.run.frame.Load())
	return h.next.Handle(ctx, record)
}

func (h runLog) WithAttrs(attrs []slog.Attr) slog.Handler {
	return runLog{h.next.WithAttrs(attrs), h.run}
}

func (h runLog) WithGroup(name string) slog.Handler { return runLog{h.next.WithGroup(name), h.run} }
