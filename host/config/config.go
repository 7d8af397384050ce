// Package config holds a host's settings: gamehost.toml, GAMEHOST_* variables over it,
// and flags over those. docs/config.md describes each key.
package config

import (
	"log/slog"
	"math"
	"net/netip"
	"time"

	"github.com/gamehost/gamehost/scripting"
)

// Config is a host's settings. Start from Default or Load.
type Config struct {
	// Listen (UDP), HTTP (WebSocket) and Admin are host:port addresses, or "" for off.
	Listen, HTTP, Admin string
	Mode                Mode
	// TickRate is in frames a second.
	TickRate int
	// Seed is nil when each run should pick its own.
	Seed       *int64
	Production bool
	// Pprof serves Go's profiles on the admin address.
	Pprof       bool
	Replication Replication
	// ServerKey is the path of the file that holds the server's private key, or "" for none.
	ServerKey string
	// MaxPlayers is for each room; 0 is no limit.
	MaxPlayers int
	// Record is the folder that gets a recording of each room, or RecordOff. With "", rooms are recorded except in production.
	Record string
	// RecordMaxSize bounds the bytes of the recordings there. It is -1 for no limit, and 0 for the default.
	RecordMaxSize int64

	Rooms Rooms
	Net   Net
	TLS   TLS
	JWT   JWT
	Log   Log
	Lua   scripting.Limits
	Saves Saves
	Web   Web

	Outbound Outbound

	Options   Options
	Playlists []Playlist
}

// RecordOff is the Record of a host that records nothing.
const RecordOff = "off"

// Mode says whether a host has a local player, and whether others can join.
type Mode string

// The modes.
const (
	ModeDedicated  Mode = "dedicated"
	ModeListen     Mode = "listen"
	ModeStandalone Mode = "standalone"
)

// Replication says how a server finds the actors that matter to a connection.
type Replication string

// The kinds of replication.
const (
	ReplicationGraph   Replication = "graph"
	ReplicationGeneric Replication = "generic"
)

// Rooms is the [rooms] table.
type Rooms struct {
	// Max is how many may be open at once; 0 is no limit.
	Max int
	// EmptyTimeout is how long a room stays open with no player. The oldest room always does.
	EmptyTimeout time.Duration
	// DrainTimeout is how long a host that drains lets matches go on.
	DrainTimeout time.Duration
	// MaxMemory is how many bytes a room may hold before it is closed; 0 is no limit.
	MaxMemory int64
	// HostName is what the scripts of other hosts call this one. With "", no transfer crosses hosts.
	HostName string
	// PublicUDP and PublicWebSocket are where transferred players reach this host, if not where it listens.
	PublicUDP, PublicWebSocket string
}

// Net is the [net] table. For each count, 0 is no limit.
type Net struct {
	Timeout        time.Duration
	ReconnectGrace time.Duration
	// BytesPerSecond is what the server may send to one connection.
	BytesPerSecond           int
	ConnectionsPerFrame      int
	MaxConnections           int
	MaxConnectionsPerAddress int
	// AllowedOrigins are in lower case, as scheme://host[:port], or "*" for any.
	AllowedOrigins []string
	// TrustedProxies are the peers whose X-Forwarded-For header is believed.
	TrustedProxies []netip.Prefix
}

// Web is the [web] table: the page on which people play in a browser.
type Web struct {
	// Enabled is nil for the default, which is on except in production.
	Enabled *bool
	// Client is the folder of an exported site, whose client is served in place of building one.
	Client string
}

// TLS is the [tls] table: the paths of two PEM files, with which the WebSocket address speaks wss.
type TLS struct {
	Certificate, Key string
}

// JWT is the [jwt] table. While it is empty, players are anonymous.
type JWT struct {
	// Key is the path of the file that holds the public keys or the shared secrets.
	Key       string
	Algorithm string
	Audience  string
	// Issuer is checked only if it is set.
	Issuer string
	// JWKSURL serves the public keys, in place of Key.
	JWKSURL string
}

// Log is the [log] table.
type Log struct {
	Level  slog.Level
	Format LogFormat
	// Categories gives some categories a level of their own.
	Categories map[string]slog.Level
}

// LevelOff is the log level at which nothing is logged.
const LevelOff slog.Level = math.MaxInt32

// LogFormat says how logs are written.
type LogFormat string

// The log formats.
const (
	LogText LogFormat = "text"
	LogJSON LogFormat = "json"
)

// Options are what scripts read as World.Options. A value is a bool, a float64,
// a string, or a []any or map[string]any of those.
type Options map[string]any

// Playlist is a way to play that the host offers.
type Playlist struct {
	Name       string
	Title      string
	Experience string
	// Options and MaxPlayers are complete: Load has filled in those of the whole host.
	Options    Options
	MaxPlayers int
}

// Default returns the settings of a host with no file, variables or flags.
func Default() Config {
	return Config{
		Listen:      "127.0.0.1:7777",
		HTTP:        "127.0.0.1:7780",
		Admin:       "127.0.0.1:7781",
		Mode:        ModeDedicated,
		TickRate:    30,
		Replication: ReplicationGraph,
		Rooms:       Rooms{Max: 256, EmptyTimeout: 10 * time.Second, DrainTimeout: 20 * time.Second},
		Net: Net{
			Timeout:                  10 * time.Second,
			ReconnectGrace:           30 * time.Second,
			BytesPerSecond:           256 << 10,
			MaxConnections:           4096,
			MaxConnectionsPerAddress: 512,
		},
		Log:     Log{Level: slog.LevelInfo, Format: LogText},
		Lua:     scripting.DefaultLimits(),
		Saves:   Saves{Store: "saves.db", LoadTimeout: 10 * time.Second, FlushTimeout: 20 * time.Second, LeaseTime: 15 * time.Second},
		Options: Options{},

		Outbound: Outbound{Timeout: 10 * time.Second, MaxSize: mib, RequestsPerSecond: 20},
	}
}
