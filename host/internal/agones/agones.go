// Package agones makes a process a member of an Agones fleet. It works on goroutines of its own, so
// no frame ever waits for the sidecar.
package agones

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// ExperienceLabel, on an allocation, names the playlist or the experience to play.
	ExperienceLabel = "gamehost/experience"
	// PlayersCounter is the GameServer's counter of players.
	PlayersCounter = "players"
)

const (
	// A call that keeps failing is logged again after this many tries.
	remindAfter   = 30
	shutdownTries = 3
)

// Game is the process, as a fleet sees it. Its methods are called from several goroutines.
type Game interface {
	// Ready is closed when the game could take players. Players and Allocate are not called before.
	Ready() <-chan struct{}
	// Health is nil while frames run.
	Health() error
	Players() int
	// Allocate is called once, with the value of ExperienceLabel or "".
	Allocate(ctx context.Context, experience string)
	// Drain asks the game to end.
	Drain()
}

// Config sets up a member.
type Config struct {
	Sidecar *Sidecar
	Game    Game
	Log     *slog.Logger
	// Interval is the time between two health pings, counts of players, or tries of a call.
	Interval time.Duration
	// An allocated game is drained when nobody has come for JoinTimeout, or all have been gone for EmptyTimeout.
	JoinTimeout, EmptyTimeout time.Duration
}

// Member speaks for one game.
type Member struct {
	config Config
	stop   context.CancelFunc
	jobs   sync.WaitGroup

	latest atomic.Pointer[gameServer]
	// allocation holds the first version that was allocated.
	allocation chan *gameServer
	// countIsStale is set when the sidecar may have lost the count.
	countIsStale atomic.Bool
	hadPlayers   atomic.Bool
}

// Join starts a member, and does not wait for the sidecar.
func Join(config Config) *Member {
	ctx, stop := context.WithCancel(context.Background())
	m := &Member{config: config, stop: stop, allocation: make(chan *gameServer, 1)}
	config.Log.Info("running under Agones; players can join once this server is allocated", "sidecar", config.Sidecar.address)
	m.jobs.Go(func() { m.watch(ctx) })
	m.jobs.Go(func() { m.pingHealth(ctx) })
	for _, job := range []func(context.Context){m.offer, m.countPlayers, m.play} {
		m.jobs.Go(func() {
			select {
			case <-config.Game.Ready():
				job(ctx)
			case <-ctx.Done():
			}
		})
	}
	return m
}

// Close ends all calls, and tells Agones nothing.
func (m *Member) Close() {
	m.stop()
	m.jobs.Wait()
	m.config.Sidecar.client.CloseIdleConnections()
}

// Shutdown closes the member, and has Agones delete the GameServer. It gives up after a few tries.
func (m *Member) Shutdown() {
	m.Close()
	defer m.config.Sidecar.client.CloseIdleConnections()
	for try := 1; ; try++ {
		err := m.config.Sidecar.post(context.Background(), "/shutdown")
		if err == nil {
			m.config.Log.Info("told Agones that this server has shut down")
			return
		}
		if try == shutdownTries {
			m.config.Log.Warn("cannot tell Agones that this server has shut down; it will find the server unhealthy", "error", err)
			return
		}
		time.Sleep(m.config.Interval)
	}
}

// wait lets an interval pass, and is false if ctx ended.
func (m *Member) wait(ctx context.Context) bool {
	select {
	case <-time.After(m.config.Interval):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// attempts logs when one kind of call begins to fail, now and then while it does, and when it works again.
type attempts struct {
	log      *slog.Logger
	goal     string
	failures int
}

func (m *Member) attemptsTo(goal string) *attempts { return &attempts{log: m.config.Log, goal: goal} }

func (a *attempts) succeeded(err error) bool {
	switch {
	case errors.Is(err, context.Canceled):
	case err != nil:
		if a.failures++; a.failures%remindAfter == 1 {
			a.log.Warn("cannot "+a.goal+"; trying again", "error", err, "failures", a.failures)
		}
	case a.failures > 0:
		a.log.Info("can "+a.goal+" now", "failures", a.failures)
		a.failures = 0
	}
	return err == nil
}

func (m *Member) pingHealth(ctx context.Context) {
	pings := m.attemptsTo("report health to Agones")
	for wasHealthy := false; ; {
		err := m.config.Game.Health()
		if err == nil {
			pings.succeeded(m.config.Sidecar.post(ctx, "/health"))
		} else if wasHealthy {
			m.config.Log.Error("no longer reporting health to Agones: " + err.Error())
		}
		if wasHealthy = err == nil; !m.wait(ctx) {
			return
		}
	}
}

func (m *Member) watch(ctx context.Context) {
	streams, allocated, ending := m.attemptsTo("watch the GameServer in Agones"), false, false
	changed := func(server *gameServer) {
		streams.succeeded(nil)
		m.latest.Store(server)
		if server.isEnding() && !ending {
			ending = true
			m.config.Log.Info("Agones is removing this server")
			m.config.Game.Drain()
		} else if server.isAllocated() && !allocated && !ending {
			allocated = true
			m.allocation <- server
		}
	}
	for {
		streams.succeeded(m.config.Sidecar.watch(ctx, changed))
		if m.countIsStale.Store(true); !m.wait(ctx) {
			return
		}
	}
}

// offer reads the state before each try: a call whose answer was lost may have led to an allocation,
// which a second call would undo.
func (m *Member) offer(ctx context.Context) {
	for tries := m.attemptsTo("tell Agones that this server is ready"); ; {
		server, err := m.config.Sidecar.gameServer(ctx)
		if err == nil && server.isTaken() {
			return
		}
		if err == nil && server.Status.State != "Ready" {
			err = m.config.Sidecar.post(ctx, "/ready")
		}
		if tries.succeeded(err) {
			m.config.Log.Info("ready to be allocated", "gameserver", server.Meta.Name)
			return
		}
		if !m.wait(ctx) {
			return
		}
	}
}

// players remembers that there were some, so that a server that Agones has seen in use never waits for its first.
func (m *Member) players() int {
	count := m.config.Game.Players()
	if count > 0 {
		m.hadPlayers.Store(true)
	}
	return count
}

// countPlayers writes only changes, so that it leaves alone what an allocation added for players on their way.
func (m *Member) countPlayers(ctx context.Context) {
	updates, warned := m.attemptsTo("report the count of players to Agones"), false
	for reported := int64(0); m.wait(ctx); {
		server := m.latest.Load()
		if server == nil {
			continue
		}
		counter, declared := server.Status.Counters[PlayersCounter]
		if !declared {
			if !warned {
				m.config.Log.Warn("players are not counted in Agones; add the counter \"" + PlayersCounter + "\" to the GameServer's spec")
			}
			warned = true
			continue
		}
		// Agones refuses a count above the capacity.
		count := min(int64(m.players()), counter.Capacity)
		if m.countIsStale.Swap(false) || count != reported {
			if reported = count; !updates.succeeded(m.config.Sidecar.setCount(ctx, PlayersCounter, count)) {
				m.countIsStale.Store(true)
			}
		}
	}
}

// play starts the match at the allocation, and ends the game when nobody plays it.
func (m *Member) play(ctx context.Context) {
	select {
	case server := <-m.allocation:
		m.config.Game.Allocate(ctx, server.Meta.Labels[ExperienceLabel])
	case <-ctx.Done():
		return
	}
	for empty := time.Duration(0); m.wait(ctx); {
		limit, reason := m.config.JoinTimeout, "nobody joined this allocated server"
		if m.hadPlayers.Load() {
			limit, reason = m.config.EmptyTimeout, "the last player has left this allocated server"
		}
		if m.players() > 0 {
			empty = 0
		} else if empty += m.config.Interval; empty >= limit {
			m.config.Log.Info(reason, "waited", limit.String())
			m.config.Game.Drain()
			return
		}
	}
}
