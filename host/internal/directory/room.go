package directory

import (
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// Room is a directory's entry for one room.
type Room struct {
	Code string
	// Playlist has the room's own options and limit of players.
	Playlist config.Playlist

	directory *Directory
	runner    Runner
	private   bool

	// The directory's mutex guards these. A player moves from seats or waiting to entering to players under it,
	// so it is always counted, and joins that race cannot overfill the room.
	seats             map[string]*seat
	waiting           []arrival
	entering, players int
	closing, locked   bool
	info              string
	// keptPlaces has the players' resume tokens by id. It is nil unless the GameMode has RejoinById.
	keptPlaces map[string]string
	// expectsPlayersUntil is set for a room that a script has created, until someone enters.
	expectsPlayersUntil time.Duration
	// work is done before the room's next frame.
	work []func(*peer.Server)

	// These let a frame in which nobody comes or goes leave the mutex alone.
	hasWork, draining atomic.Bool

	// These belong to the room's goroutine, and count frames.
	sinceEmpty, sinceOver int
	hasLoaded             bool
}

// Configure makes a host's settings those of this room's server. It does not take the mutex.
func (r *Room) Configure(server *peer.ServerConfig) {
	server.Experience, server.MaxPlayers, server.Options = r.Playlist.Experience, r.Playlist.MaxPlayers, r.Playlist.Options
	server.Code, server.HostName, server.Directory = r.Code, r.directory.config.HostName, r
}

func (r *Room) address() string { return rooms.Address(r.Code, r.directory.config.HostName) }

// isInService reports whether the room is one to send new players to.
func (r *Room) isInService() bool { return !r.closing && !r.runner.IsOutdated() && !r.runner.IsStuck() }

func (r *Room) occupancy() int {
	count := r.players + r.entering + len(r.seats)
	for _, a := range r.waiting {
		if a.isNew {
			count++
		}
	}
	return count
}

func (r *Room) hasSpaceFor(players int) bool {
	return r.Playlist.MaxPlayers == 0 || r.occupancy()+players <= r.Playlist.MaxPlayers
}

// post has f run on the room's goroutine, without the mutex.
func (r *Room) post(f func(*peer.Server)) {
	r.work = append(r.work, f)
	r.hasWork.Store(true)
}

// BeforeFrame hands the server those who wait, and the news of transfers, once it has loaded.
// The frame that follows logs the new players in.
func (r *Room) BeforeFrame(server *peer.Server) {
	r.hasLoaded = r.hasLoaded || server.IsLoaded()
	if !r.hasLoaded || !r.hasWork.Load() {
		return
	}
	r.directory.Mutex.Lock()
	arrivals, work := r.takeArrivals(), r.work
	r.work = nil
	r.hasWork.Store(false)
	r.directory.Mutex.Unlock()
	for _, a := range arrivals {
		server.Admit(a)
	}
	for _, f := range work {
		f(server)
	}
}

func (r *Room) takeArrivals() (arrivals []peer.Arrival) {
	for _, a := range r.waiting {
		arrival := peer.Arrival{Conn: a.Conn, Request: a.Request}
		if s := r.seats[a.Request.Token]; s != nil && s.state == seatHeld {
			arrival.Seat = r.directory.take(s)
		}
		if a.isNew || arrival.Seat != nil {
			r.entering++
			r.expectsPlayersUntil = 0
		}
		arrivals = append(arrivals, arrival)
	}
	r.waiting = nil
	return arrivals
}

// AfterFrame counts the room's players, and closes it when its time has come.
func (r *Room) AfterFrame(server *peer.Server) {
	d, remote, places := r.directory, server.RemotePlayerCount(), server.KeptPlaces()
	players := remote + len(server.Engine().GameInstance().LocalPlayers())
	placesChanged := len(places) != len(r.keptPlaces) || (places == nil) != (r.keptPlaces == nil)
	// Only this goroutine writes these three, so it may read them without the mutex.
	if players != r.players || r.entering > 0 || placesChanged {
		d.Mutex.Lock()
		r.players, r.entering, r.keptPlaces = players, 0, places
		d.Mutex.Unlock()
	}
	if r.draining.Load() && r.hasPlayedOut(server, remote) {
		d.Mutex.Lock()
		defer d.Mutex.Unlock()
		if len(r.seats) == 0 {
			d.Close(r, ShutdownReason)
		}
	} else if r.hasStoodEmpty(players) {
		d.Mutex.Lock()
		defer d.Mutex.Unlock()
		oldest := d.oldest()
		isWanted := r.occupancy() > 0 || len(r.waiting) > 0 || d.config.Now() < r.expectsPlayersUntil
		if !isWanted && oldest != nil && oldest != r {
			d.Close(r, EndedReason)
		}
	}
}

func (r *Room) frames(d time.Duration) int {
	return int(d.Seconds() * float64(r.directory.config.TickRate))
}

// hasStoodEmpty is true once a second, from when the room has been empty for long enough.
func (r *Room) hasStoodEmpty(players int) bool {
	if players > 0 {
		r.sinceEmpty = 0
		return false
	}
	over := r.sinceEmpty - r.frames(r.directory.config.Limits.EmptyTimeout)
	r.sinceEmpty++
	return over >= 0 && over%r.frames(time.Second) == 0
}

// A room that drains stays for this long after its match, so that clients get the result.
const resultTime = time.Second

func (r *Room) hasPlayedOut(server *peer.Server, remotePlayers int) bool {
	mode := server.Director().Game().Mode()
	if r.sinceOver > 0 || mode == nil || mode.MatchState() != gameplay.InProgress {
		r.sinceOver++
	}
	return remotePlayers == 0 || r.sinceOver > r.frames(resultTime)
}
