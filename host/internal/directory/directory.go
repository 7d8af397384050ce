// Package directory knows the rooms of a host and who has a seat in each. It decides where a client goes, when
// a room opens or closes, and how players move between rooms. It has no goroutine, socket or clock, so
// the lobby of a real host and the rig of a spec both use it.
//
// The methods of a Directory need its Mutex. Those of a Room take it, and are for that room's goroutine.
package directory

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/rooms"
)

// What clients are told.
const (
	ShutdownReason = "The server is shutting down"
	EndedReason    = "The match has ended"
	// StuckReason is for a client that can go to no other room.
	StuckReason = "The match is not responding; try again"
)

const (
	codeLength = 6
	// No vowels, so no words, and no digit that looks like a letter.
	codeAlphabet = "BCDFGHJKMNPQRSTVWXZ34679"
	// CodeOption is the room's code in World.Options.
	CodeOption = "RoomCode"
)

// Config sets up a directory.
type Config struct {
	// Playlists are those that clients and scripts may ask for. The first is for a client that asks for none.
	Playlists []config.Playlist
	Limits    config.Rooms
	// Net says how long a client may be away, and so how long a seat is held.
	Net      config.Net
	TickRate int
	// Verified says that the host puts the player's id in the place of each request's Credential.
	Verified bool
	// HostName is what other hosts call this one, and Peers reaches them. Either may be missing.
	HostName string
	Peers    Peers
	// Random chooses the codes.
	Random *rand.Rand
	Now    func() time.Duration
	// Start has a new room's server run. It is called with the Mutex, and must not wait.
	Start func(*Room) Runner
}

// Runner runs the server of a room. Its methods are called with the Mutex, from any goroutine.
type Runner interface {
	// IsStuck reports whether the room ends no frames, and IsOutdated whether it could not take the newest code.
	IsStuck() bool
	IsOutdated() bool
	// Stop starts to end the match in order. The runner calls Remove when it has ended.
	Stop(reason string)
}

// Directory is the list of a host's rooms.
type Directory struct {
	Mutex  sync.Mutex
	config Config
	rooms  []*Room // oldest first
	usual  config.Playlist
	// draining refuses new players.
	draining bool
	transfers
}

// New returns a directory with no rooms.
func New(config Config) *Directory {
	return &Directory{config: config, usual: config.Playlists[0], transfers: newTransfers()}
}

// Usual returns the playlist of a client that asks for none.
func (d *Directory) Usual() config.Playlist { return d.usual }

// OpenFirst opens a room of the usual playlist.
func (d *Directory) OpenFirst() *Room { return d.open(d.usual, false) }

func (d *Directory) open(playlist config.Playlist, private bool) *Room {
	r := &Room{directory: d, Code: d.newCode(), Playlist: playlist, private: private, seats: map[string]*seat{}}
	r.Playlist.Options = config.Options{}
	maps.Copy(r.Playlist.Options, playlist.Options)
	r.Playlist.Options[CodeOption] = r.Code
	d.rooms = append(d.rooms, r)
	r.runner = d.config.Start(r)
	return r
}

func (d *Directory) newCode() string {
	for {
		code := make([]byte, codeLength)
		for i := range code {
			code[i] = codeAlphabet[d.config.Random.IntN(len(codeAlphabet))]
		}
		if _, taken := d.playlist(string(code)); !taken && d.byCode(string(code)) == nil {
			return string(code)
		}
	}
}

func (d *Directory) playlist(name string) (config.Playlist, bool) {
	if name == "" || name == d.usual.Name {
		return d.usual, true
	}
	for _, playlist := range d.config.Playlists {
		if playlist.Name == name {
			return playlist, true
		}
	}
	return config.Playlist{}, false
}

func (d *Directory) byCode(code string) *Room {
	for _, r := range d.rooms {
		if !r.closing && strings.EqualFold(r.Code, code) {
			return r
		}
	}
	return nil
}

// oldest returns the oldest room in service, or nil.
func (d *Directory) oldest() *Room {
	for _, r := range d.rooms {
		if r.isInService() {
			return r
		}
	}
	return nil
}

// Status describes a room.
type Status struct {
	rooms.Listing
	// Listed is false for a room that is private, or out of service.
	Listed bool
	// Stuck is set while the room ends no frames, and Outdated while it keeps old code because it could not take the newest.
	Stuck, Outdated bool
}

// Status describes a room.
func (d *Directory) Status(r *Room) Status {
	return Status{
		Listing: rooms.Listing{
			Code: r.Code, Playlist: r.Playlist.Name, Players: r.occupancy(), MaxPlayers: r.Playlist.MaxPlayers, Locked: r.locked, Info: r.info,
		},
		Listed: !r.private && r.isInService(), Stuck: r.runner.IsStuck(), Outdated: r.runner.IsOutdated(),
	}
}

// Replace opens a room of a playlist, for the clients that ask for none from now on, and closes the
// other rooms that are empty. It returns nil while the host drains.
func (d *Directory) Replace(playlist config.Playlist) *Room {
	if d.draining {
		return nil
	}
	for _, r := range d.rooms {
		if r.occupancy() == 0 {
			d.Close(r, EndedReason)
		}
	}
	d.usual = playlist
	return d.OpenFirst()
}

// Drain refuses new players, and has each room close once it is empty or has no match in progress.
func (d *Directory) Drain() {
	d.draining = true
	for _, r := range d.rooms {
		r.draining.Store(true)
	}
}

// IsDraining reports whether Drain was called.
func (d *Directory) IsDraining() bool { return d.draining }

// Close starts to end a room's match, and sends it no more players.
func (d *Directory) Close(r *Room, reason string) {
	r.closing = true
	r.runner.Stop(reason)
}

// Remove forgets a room that has ended. The clients and the transfers that wait for it are given the reason.
func (d *Directory) Remove(r *Room, reason string) {
	r.closing = true
	d.rooms = slices.DeleteFunc(d.rooms, func(other *Room) bool { return other == r })
	for _, a := range r.waiting {
		a.Conn.Close(reason)
	}
	r.waiting = nil
	d.failTransfersOf(r, reason)
}
