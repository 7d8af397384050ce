package devui

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/gamehost/gamehost/host/internal/command"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/runtime/engine"
)

const maxCommandBytes = 1 << 20

// commands are posted to /desk/NAME as JSON. A refusal is plain text.
func (d *Server) commands() map[string]http.Handler {
	return map[string]http.Handler{
		"state": handle(d.state), "console": handle(d.console), "set": handle(d.setProperty),
		"experience": handle(d.switchExperience), "pause": handle(d.pause), "network": handle(d.setNetwork),
		"restart": handle(d.restart), "speed": handle(d.setSpeed),
		"recordings": handle(d.listRecordings), "replay": handle(d.steerReplay),
	}
}

func handle[Request, Reply any](run func(context.Context, Request) (Reply, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxCommandBytes))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&request); err != nil {
			http.Error(w, "cannot read the request: "+err.Error(), http.StatusBadRequest)
			return
		}
		reply, err := run(r.Context(), request)
		var body []byte
		if err == nil {
			body, err = json.Marshal(reply)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(body) // the page has gone
	})
}

type done struct{}

// liveRoom returns the room of a command that changes something.
func (d *Server) liveRoom(at address) (Room, error) {
	if at.Replay != "" {
		return Room{}, errReplayIsReadOnly
	}
	return d.room(at.Room)
}

// askAt is for a command that changes something, and so refuses a replay.
func askAt[T any](ctx context.Context, d *Server, at address, f func(*peer.Machine) (T, error)) (result T, err error) {
	if at.Replay != "" {
		return result, errReplayIsReadOnly
	}
	t, err := d.target(at)
	if err != nil {
		return result, err
	}
	return ask(ctx, t, f)
}

type consoleRequest struct {
	address
	Input string
	// Selected is the ID of the actor that the line knows as self, or 0.
	Selected uint64
}

// apply gives an input to a room's server. Its results may be read only if there is no error.
func (d *Server) apply(ctx context.Context, at address, in peer.Input) error {
	room, err := d.liveRoom(at)
	if err != nil {
		return err
	}
	return room.Apply(ctx, in)
}

func (d *Server) console(ctx context.Context, r consoleRequest) ([]string, error) {
	in := &command.Lua{Code: r.Input}
	var err error
	if r.Machine != 0 || r.Selected != 0 {
		_, err = askAt(ctx, d, r.address, func(m *peer.Machine) (done, error) {
			switch self := objectWithID(m, r.Selected); {
			case r.Machine != 0:
				in.Run(m, self)
			case self != nil:
				in.Self = peer.AddressOf(self)
			}
			return done{}, nil
		})
	}
	if err == nil && r.Machine == 0 {
		err = d.apply(ctx, r.address, in)
	}
	if err != nil {
		return nil, err
	}
	return append([]string{}, in.Values...), in.Err
}

// objectWithID returns nil for one that has gone.
func objectWithID(m *peer.Machine, id uint64) *engine.Object {
	if found := m.Engine().ObjectsWhere(func(o *engine.Object) bool { return o.Serial() == id }); len(found) > 0 {
		return found[0]
	}
	return nil
}

type speedRequest struct {
	address
	Speed float64
}

func (d *Server) setSpeed(ctx context.Context, r speedRequest) (done, error) {
	in := &command.TimeDilation{Dilation: r.Speed}
	if err := d.apply(ctx, r.address, in); err != nil {
		return done{}, err
	}
	return done{}, in.Err
}

type experienceRequest struct {
	address
	Name string
}

func (d *Server) switchExperience(ctx context.Context, r experienceRequest) (done, error) {
	return d.travel(ctx, r.address, &command.Travel{Experience: r.Name})
}

func (d *Server) restart(ctx context.Context, at address) (done, error) {
	return d.travel(ctx, at, &command.Travel{Restart: true})
}

func (d *Server) travel(ctx context.Context, at address, in *command.Travel) (done, error) {
	if err := d.apply(ctx, at, in); err != nil {
		return done{}, err
	}
	return done{}, in.Err
}

type pauseRequest struct {
	address
	Paused, Step bool
}

func (d *Server) pause(_ context.Context, r pauseRequest) (done, error) {
	room, err := d.liveRoom(r.address)
	switch {
	case err != nil:
	case r.Step:
		room.StepOnce()
	default:
		room.SetPaused(r.Paused)
	}
	return done{}, err
}

// network is in one-way seconds, and a share from 0 to 1.
type network struct{ Latency, Jitter, Loss float64 }

type networkRequest struct {
	address
	network
}

const maxDelay = 5

func (d *Server) setNetwork(_ context.Context, r networkRequest) (done, error) {
	if _, err := d.liveRoom(r.address); err != nil {
		return done{}, err
	}
	if min(r.Latency, r.Jitter) < 0 || max(r.Latency, r.Jitter) > maxDelay {
		return done{}, fmt.Errorf("a delay is from 0 to %d seconds", maxDelay)
	}
	if r.Loss < 0 || r.Loss > 1 {
		return done{}, errors.New("loss is a share from 0 to 1")
	}
	seconds := func(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
	d.config.Conditioner.Set(transport.Conditions{
		Latency: seconds(r.Latency), Jitter: seconds(r.Jitter), Loss: r.Loss, Duplicate: d.config.Conditioner.Get().Duplicate,
	})
	return done{}, nil
}
