package host

import (
	"errors"
	"net"
	"net/netip"
	"strings"

	"github.com/gamehost/gamehost/host/internal/devui"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/replay"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
)

// setUpDevUI makes Play and the dashboard, except in production. It must come before anything keeps h.log.
func (h *Host) setUpDevUI() {
	if h.settings.Production || h.settings.Admin == "" {
		return
	}
	journal := &devui.Journal{}
	h.devUI = devui.New(devui.Config{
		Recordings: h.recordingFiles, Replay: replay.Options{Classes: h.server.Classes, Debugging: h.server.Debugging},

		Rooms: h.devUIRooms, Dial: h.dialSelf, PlayersLink: h.playersLink, Client: h.server.Config, TickRate: h.settings.TickRate,
		Conditioner: &h.ports.conditioner, Journal: journal, Debugger: h.debugger, Snapshots: h.site.offered,
	})
	h.server.Log = journal.Log(h.server.Log)
	h.log = h.server.Log
}

func (h *Host) tapRoom(config peer.Config, code string) peer.Config {
	if h.devUI == nil {
		return config
	}
	return h.devUI.Journal().Tap(config, code, "")
}

func (h *Host) recordingFiles() []string {
	if h.recordings == nil {
		return nil
	}
	return h.recordings.Files()
}

func (h *Host) devUIRooms() (rooms []devui.Room) {
	for _, match := range h.lobby.Matches() {
		rooms = append(rooms, devui.Room{Name: match.Code, Playlist: match.Playlist.Name, Room: match.Room})
	}
	return rooms
}

func (h *Host) announceDevUI() {
	address := onThisMachine(strings.TrimPrefix(h.Addresses().Admin, "http://"))
	if parsed, err := netip.ParseAddrPort(address); h.devUI != nil && err == nil && parsed.Addr().IsLoopback() {
		h.log.Info("play and inspect in a browser: "+h.devUI.Link("http://"+address), "category", "host")
	}
}

func (h *Host) playersLink() string {
	if links, _ := h.playersLinks(); len(links) > 0 {
		return links[0]
	}
	return ""
}

func (h *Host) closeDevUI() {
	if h.devUI != nil {
		h.devUI.Close()
	}
}

// dialSelf connects through the players' port, so that a tab meets the same network as they do.
func (h *Host) dialSelf(to rooms.Host, request replication.Request) (*session.Conn, error) {
	address, err := h.ownAddress()
	if err != nil {
		return nil, err
	}
	var dial transport.DialConfig
	dial.Timeout = h.settings.Net.Timeout
	return peer.Dialer(address, dial)(to, request)
}

func (h *Host) ownAddress() (string, error) {
	switch addresses := h.Addresses(); {
	case addresses.UDP != "":
		return onThisMachine(addresses.UDP), nil
	case strings.HasPrefix(addresses.WebSocket, "wss://"):
		return "", errors.New("with a certificate, Play needs the UDP port; run with --listen 127.0.0.1:7777")
	case addresses.WebSocket != "":
		return "ws://" + onThisMachine(strings.TrimPrefix(addresses.WebSocket, "ws://")), nil
	}
	return "", errors.New("this game has no port open for more players; run it with --mode listen or --mode dedicated")
}

// onThisMachine turns an address that stands for every interface into one that can be dialled.
func onThisMachine(address string) string {
	if host, port, err := net.SplitHostPort(address); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return address
}
