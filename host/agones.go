package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/agones"
	"github.com/gamehost/gamehost/net/session"
)

const (
	// Agones allows no health period that is shorter.
	agonesInterval = time.Second
	// An allocated server waits at least this long for its first player.
	firstPlayerTimeout = 2 * time.Minute
	// A matchmaker can learn of an allocation before the server does, so an early client waits this long for it.
	allocationLag = 3 * time.Second
)

// fleet is a host's part in an Agones fleet. Outside one it stays zero.
type fleet struct {
	member *agones.Member
	log    *slog.Logger
	// playlist is set, and then allocated is closed, when the allocation's room has opened.
	playlist  atomic.Pointer[config.Playlist]
	allocated chan struct{}
	// err says why the allocation could not be played. It may be read once member is closed.
	err error
}

// runInFleet calls run, as a member of a fleet if the process has an Agones sidecar.
func (h *Host) runInFleet(ctx context.Context, run func(context.Context) error) error {
	port := os.Getenv(agones.PortVariable)
	if port == "" {
		return run(ctx)
	}
	sidecar, err := agones.NewSidecar(port)
	if err != nil {
		return err
	}
	if h.settings.Mode != config.ModeDedicated {
		return fmt.Errorf("under Agones the mode must be dedicated, not %s; change it, or unset %s", h.settings.Mode, agones.PortVariable)
	}
	f, empty := &h.fleet, h.settings.Rooms.EmptyTimeout
	f.log, f.allocated = h.log.With("category", "agones"), make(chan struct{})
	f.member = agones.Join(agones.Config{
		Sidecar: sidecar, Game: fleetGame{h}, Log: f.log,
		Interval: agonesInterval, JoinTimeout: max(firstPlayerTimeout, empty), EmptyTimeout: empty,
	})
	if err = run(ctx); err != nil && !h.isReady() {
		// Agones restarts a container that fails before it is ready. A shutdown would delete the pod, and its log.
		f.member.Close()
		return err
	}
	f.member.Shutdown()
	if errors.Is(f.err, err) {
		return f.err
	}
	return errors.Join(f.err, err)
}

// usualPlaylist is what a client gets that asks for none.
func (h *Host) usualPlaylist() config.Playlist {
	if allocated := h.fleet.playlist.Load(); allocated != nil {
		return *allocated
	}
	return h.playlist
}

// admitPlayers is servePlayers, but in a fleet only from the allocation on.
func (h *Host) admitPlayers(ctx context.Context, background *sync.WaitGroup) {
	if h.fleet.member == nil {
		h.servePlayers(ctx, background)
		return
	}
	background.Go(func() {
		if h.holdUntilAllocated(ctx, background) {
			h.servePlayers(ctx, background)
		}
	})
}

// holdUntilAllocated routes the clients that still wait at the allocation. It is false if ctx ended first.
func (h *Host) holdUntilAllocated(ctx context.Context, background *sync.WaitGroup) bool {
	type early struct {
		conn  *session.Conn
		since time.Time
	}
	var held []early
	players, sweep := h.ports.players.Load(), time.NewTicker(allocationLag/10)
	defer sweep.Stop()
	for {
		for conn := players.Accept(); conn != nil; conn = players.Accept() {
			held = append(held, early{conn, time.Now()})
		}
		for ; len(held) > 0 && time.Since(held[0].since) >= allocationLag; held = held[1:] {
			const reason = "This server has not been allocated"
			h.metrics.Refused.Inc()
			h.fleet.log.Info("a client was refused", "address", held[0].conn.RemoteAddr().String(), "reason", reason)
			held[0].conn.Close(reason)
		}
		players.Flush()
		select {
		case <-h.fleet.allocated:
			for _, client := range held {
				h.startRouting(ctx, background, client.conn)
			}
			return true
		case <-players.Ready():
		case <-sweep.C:
		case <-ctx.Done():
			return false
		}
	}
}

// fleetGame is a host as an agones.Game.
type fleetGame struct{ *Host }

func (g fleetGame) Health() error {
	if g.lastFrame.Load() == 0 {
		return errors.New("no frame has run yet")
	}
	if g.isReady() {
		select {
		case <-g.lobby.Done():
			return nil // no frames run while saves are flushed, and that must not be cut short
		default:
		}
	}
	return g.health()
}

func (g fleetGame) Players() (count int) {
	for _, room := range g.lobby.Statuses() {
		count += room.Players
	}
	return count
}

func (g fleetGame) Allocate(ctx context.Context, name string) {
	if err := g.playAllocation(ctx, name); err != nil {
		g.fleet.err = fmt.Errorf("cannot play the allocation with the label %s=%q: %w", agones.ExperienceLabel, name, err)
		g.Drain()
	}
}

// playAllocation opens a new room even for the playlist that runs, whose match began when the pod did.
func (g fleetGame) playAllocation(ctx context.Context, name string) (err error) {
	playlist := g.playlist
	if name != "" {
		if playlist, err = (Game{asked: name}).choose(g.server.Program.Files(), g.settings); err != nil {
			return err
		}
	}
	match := g.lobby.Replace(playlist)
	if match == nil {
		return nil // the host is shutting down
	}
	g.fleet.playlist.Store(&playlist)
	close(g.fleet.allocated)
	select {
	case <-match.Loaded():
		g.fleet.log.Info("allocated", "playlist", playlist.Name, "experience", playlist.Experience, "room", match.Code)
		return nil
	case <-match.Done():
	case <-ctx.Done(): // the host has closed every room
	}
	return match.Close(shutdownReason)
}
