package host

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/lobby"
	"github.com/gamehost/gamehost/host/internal/peer"
)

// RoomList is what a host offers. GET /rooms on the players' address returns it as JSON.
type RoomList struct {
	Playlists []PlaylistInfo `json:"playlists"`
	// Rooms leaves out the private ones. The oldest is first.
	Rooms []RoomInfo `json:"rooms"`
}

// PlaylistInfo describes a playlist that a client may ask for.
type PlaylistInfo struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	// MaxPlayers is for each room; 0 is no limit.
	MaxPlayers int `json:"max_players"`
}

// RoomInfo describes an open room.
type RoomInfo struct {
	Code     string `json:"code"`
	Playlist string `json:"playlist"`
	// Players counts those who are on their way in, and those who have dropped and may yet resume.
	Players    int `json:"players"`
	MaxPlayers int `json:"max_players"`
	// Locked is set while the room takes only transfers and those who resume.
	Locked bool `json:"locked,omitempty"`
	// Info is what the room's scripts have given Room:SetInfo.
	Info JSONText `json:"info,omitempty"`
}

// JSONText is a JSON value, as its text. Unlike a json.RawMessage it can be compared.
type JSONText string

// MarshalJSON returns the text itself.
func (t JSONText) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(t, "null")), nil }

// UnmarshalJSON keeps the text itself.
func (t *JSONText) UnmarshalJSON(text []byte) error {
	*t = JSONText(text)
	return nil
}

// Rooms lists the playlists and the open rooms.
func (h *Host) Rooms() RoomList {
	list := RoomList{Rooms: []RoomInfo{}}
	for _, playlist := range h.playlists() {
		list.Playlists = append(list.Playlists, PlaylistInfo{playlist.Name, playlist.Title, playlist.MaxPlayers})
	}
	if !h.isReady() {
		return list
	}
	for _, room := range h.lobby.Statuses() {
		if room.Listed {
			list.Rooms = append(list.Rooms, RoomInfo{
				Code: room.Code, Playlist: room.Playlist, Players: room.Players, MaxPlayers: room.MaxPlayers, Locked: room.Locked, Info: JSONText(room.Info),
			})
		}
	}
	return list
}

// playlists starts with the one that the host was told to run.
func (h *Host) playlists() []config.Playlist {
	usual := h.usualPlaylist()
	others := slices.DeleteFunc(slices.Clone(h.settings.Playlists), func(p config.Playlist) bool { return p.Name == usual.Name })
	return slices.Insert(others, 0, usual)
}

func (h *Host) openLobby(server peer.ServerConfig) (first *lobby.Match) {
	rooms := h.settings.Rooms
	if h.settings.Mode != config.ModeDedicated {
		rooms.Max = 1 // the host's own player can be in only one
	}
	server.HostName = rooms.HostName
	h.lobby, first = lobby.Open(lobby.Config{
		Server: server, TickRate: h.settings.TickRate, Playlists: h.playlists(), Rooms: rooms, Net: h.settings.Net, Recordings: h.recordings,
		Bus: h.bus, Entrance: h.entrance, Observe: h.observeRoom, Poll: h.ports.poll, Flush: h.ports.flush,
		ForRoom: h.tapRoom, Failed: h.metrics.RoomFailures.Inc, Refused: h.metrics.Refused.Inc,
	})
	return first
}

func (h *Host) observeRoom() func(*peer.Server, time.Duration) {
	h.metrics.Opened()
	return func(server *peer.Server, took time.Duration) {
		if took == 0 {
			h.ports.flush()
			h.metrics.Stopped(server)
			return
		}
		flushing := time.Since(h.started)
		h.ports.afterFrames.request()
		now := time.Since(h.started)
		h.lastFrame.Store(int64(now))
		took += now - flushing
		h.metrics.Frame(server, took)
		if h.afterFrame != nil {
			h.afterFrame(server.Engine(), took)
		}
	}
}

func (h *Host) serveRooms(w http.ResponseWriter, r *http.Request) {
	allowed, origin := h.settings.Net.AllowedOrigins, r.Header.Get("Origin")
	if origin != "" && (slices.Contains(allowed, "*") || slices.Contains(allowed, strings.ToLower(origin)) || isSameHost(origin, r.Host)) {
		w.Header().Set("Access-Control-Allow-Origin", origin)
	}
	h.compareBuilds(w, r)
	w.Header().Set("Vary", "Origin")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(h.Rooms()) // only a client that has gone makes this fail
}

// isSameHost ignores the ports, as the check of a WebSocket's origin does.
func isSameHost(origin, host string) bool {
	page, err := url.Parse(origin)
	return err == nil && strings.EqualFold(page.Hostname(), (&url.URL{Host: host}).Hostname())
}
