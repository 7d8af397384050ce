package replay

import (
	"context"
	"log/slog"
	"slices"

	"github.com/gamehost/gamehost/host/internal/command"
	"github.com/gamehost/gamehost/host/internal/machine"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/internal/gamefiles"
)

// run is one server that plays a recording.
type run struct {
	server *machine.Server
	edit   *gamefiles.Patch
	// printed and logged are the lines and the errors of the latest frame.
	printed, logged []string
	isDiscarded     bool
}

func startRun(f *file, first recording.Frame, edit *gamefiles.Patch, options Options) (*run, error) {
	r := &run{edit: edit}
	handler := slog.DiscardHandler
	if options.Log != nil {
		handler = options.Log.Handler()
	}
	config := machine.Config{Classes: options.Classes, Log: slog.New(runLog{handler, r}), Print: func(line string) {
		r.printed = append(r.printed, machine.NotedLine(line))
		if options.Print != nil && !r.isDiscarded {
			options.Print(line)
		}
	}}
	first, err := r.edited(first)
	if err != nil {
		return nil, err
	}
	r.server, err = machine.StartReplay(machine.Replay{Config: config, Header: f.header, Inputs: command.All, Whole: f.entries}, first)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *run) play(frame recording.Frame) error {
	r.printed, r.logged = nil, nil
	frame, err := r.edited(frame)
	if err != nil {
		return err
	}
	return r.server.Play(frame)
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
		r.isDiscarded = true
		r.server.Stop("The replay has ended")
	}
}

// runLog keeps the errors of a run's frame.
type runLog struct {
	next slog.Handler
	run  *run
}

func (h runLog) Enabled(ctx context.Context, level slog.Level) bool {
	return !h.run.isDiscarded && (level >= slog.LevelError || h.next.Enabled(ctx, level))
}

func (h runLog) Handle(ctx context.Context, record slog.Record) error {
	if record.Level >= slog.LevelError {
		h.run.logged = append(h.run.logged, machine.NotedLine(record.Message))
	}
	if !h.next.Enabled(ctx, record.Level) {
		return nil
	}
	return h.next.Handle(ctx, record)
}

func (h runLog) WithAttrs(attrs []slog.Attr) slog.Handler {
	return runLog{h.next.WithAttrs(attrs), h.run}
}

func (h runLog) WithGroup(name string) slog.Handler { return runLog{h.next.WithGroup(name), h.run} }
