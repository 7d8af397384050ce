package directory

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/internal/suggest"
)

const (
	// A room that a script has created waits at least this long for its first player.
	firstPlayerTime = 30 * time.Second
	// maxUnenteredRooms stops a script that creates rooms in a loop, on a host with no rooms.max.
	maxUnenteredRooms = 1000
)

var errDraining = errors.New("the host is shutting down")

// SetLocked is part of peer.Directory.
func (r *Room) SetLocked(locked bool) {
	r.directory.Mutex.Lock()
	defer r.directory.Mutex.Unlock()
	r.locked = locked
}

// SetInfo is part of peer.Directory.
func (r *Room) SetInfo(info string) {
	r.directory.Mutex.Lock()
	defer r.directory.Mutex.Unlock()
	r.info = info
}

// List is part of peer.Directory.
func (r *Room) List() (public []rooms.Listing) {
	d := r.directory
	d.Mutex.Lock()
	defer d.Mutex.Unlock()
	for _, other := range d.rooms {
		if status := d.Status(other); status.Listed {
			public = append(public, status.Listing)
		}
	}
	return public
}

// Create is part of peer.Directory.
func (r *Room) Create(creation rooms.Creation) (code string, err error) {
	d := r.directory
	d.Mutex.Lock()
	defer d.Mutex.Unlock()
	playlist, found := d.playlist(creation.Playlist)
	if !found {
		return "", fmt.Errorf("there is no playlist %.64q%s", creation.Playlist,
			cmp.Or(d.playlistHint(creation.Playlist), "; add it to gamehost.toml"))
	}
	options := config.Options{}
	maps.Copy(options, playlist.Options)
	maps.Copy(options, creation.Options)
	playlist.Options, playlist.MaxPlayers = options, cmp.Or(creation.MaxPlayers, playlist.MaxPlayers)
	playlist.Experience = cmp.Or(creation.Experience, playlist.Experience)
	// Those who ask for the playlist expect its own experience, so a room with another is private.
	created, err := d.openForScript(playlist, creation.Private || creation.Experience != "")
	if err != nil {
		return "", err
	}
	return created.Code, nil
}

func (d *Directory) openForScript(playlist config.Playlist, private bool) (*Room, error) {
	unentered := 0
	for _, r := range d.rooms {
		if r.expectsPlayersUntil > 0 {
			unentered++
		}
	}
	switch {
	case d.draining:
		return nil, errDraining
	case d.isAtRoomLimit():
		return nil, fmt.Errorf("the host can open no more rooms: its limit is %d (rooms.max, or 1 unless it is a dedicated server)", d.config.Limits.Max)
	case unentered >= maxUnenteredRooms:
		return nil, fmt.Errorf("scripts have created %d rooms that nobody has entered yet", unentered)
	}
	r := d.open(playlist, private)
	r.expectsPlayersUntil = d.config.Now() + firstPlayerTime
	return r, nil
}

func (d *Directory) playlistHint(name string) string {
	var names []string
	for _, playlist := range d.config.Playlists {
		names = append(names, playlist.Name)
	}
	return suggest.Hint(name[:min(len(name), 64)], names)
}
