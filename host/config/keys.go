package config

import (
	"strings"
	"time"

	"github.com/gamehost/gamehost/scripting"
)

// key is one setting, bound to the field that it sets.
type key struct {
	name string // with its table: "net.timeout"
	set  func(value any) error
}

func bind[T any](name string, field *T, read reader[T]) key {
	return key{name, func(value any) error {
		result, err := read(value)
		if err == nil {
			*field = result
		}
		return err
	}}
}

func variableFor(name string) string {
	return variablePrefix + strings.ToUpper(strings.ReplaceAll(name, ".", "_"))
}

func flagFor(name string) string { return "--" + strings.NewReplacer(".", "-", "_", "-").Replace(name) }

const (
	million = 1_000_000
	kib     = 1 << 10
	mib     = 1 << 20
	gib     = 1 << 30
)

var optionalCount = orUnlimited(0, whole(1, million))

// keys declares every setting outside [options] and [[playlist]].
func (c *Config) keys() []key {
	return []key{
		bind("listen", &c.Listen, address),
		bind("http", &c.HTTP, address),
		bind("admin", &c.Admin, address),
		bind("mode", &c.Mode, oneOf(ModeDedicated, ModeListen, ModeStandalone)),
		bind("tick_rate", &c.TickRate, whole(1, 240)),
		bind("seed", &c.Seed, seed),
		bind("production", &c.Production, boolean),
		bind("pprof", &c.Pprof, boolean),
		bind("replication", &c.Replication, oneOf(ReplicationGraph, ReplicationGeneric)),
		bind("server_key", &c.ServerKey, text),
		bind("max_players", &c.MaxPlayers, optionalCount),
		bind("record", &c.Record, folderOrOff),
		bind("record_max_size", &c.RecordMaxSize, orUnlimited(-1, size[int64](mib, 1024*gib))),

		bind("rooms.max", &c.Rooms.Max, optionalCount),
		bind("rooms.empty_timeout", &c.Rooms.EmptyTimeout, duration(0, 24*time.Hour)),
		bind("rooms.drain_timeout", &c.Rooms.DrainTimeout, duration(0, 24*time.Hour)),
		bind("rooms.max_memory", &c.Rooms.MaxMemory, orUnlimited(0, size[int64](mib, 1024*gib))),
		bind("rooms.host_name", &c.Rooms.HostName, hostName),
		bind("rooms.public_udp", &c.Rooms.PublicUDP, publicUDP),
		bind("rooms.public_websocket", &c.Rooms.PublicWebSocket, publicWebSocket),

		bind("net.timeout", &c.Net.Timeout, duration(time.Second, time.Hour)),
		bind("net.reconnect_grace", &c.Net.ReconnectGrace, duration(0, 24*time.Hour)),
		bind("net.bytes_per_second", &c.Net.BytesPerSecond, orUnlimited(0, size[int](2*kib, gib))),
		bind("net.connections_per_frame", &c.Net.ConnectionsPerFrame, optionalCount),
		bind("net.max_connections", &c.Net.MaxConnections, optionalCount),
		bind("net.max_connections_per_address", &c.Net.MaxConnectionsPerAddress, optionalCount),
		bind("net.allowed_origins", &c.Net.AllowedOrigins, listOf(origin)),
		bind("net.trusted_proxies", &c.Net.TrustedProxies, listOf(addressRange)),

		bind("outbound.allow", &c.Outbound.Allow, listOf(httpOrigin)),
		bind("outbound.timeout", &c.Outbound.Timeout, duration(100*time.Millisecond, 5*time.Minute)),
		bind("outbound.max_size", &c.Outbound.MaxSize, size[int](kib, 4*mib)),
		bind("outbound.requests_per_second", &c.Outbound.RequestsPerSecond, optionalCount),

		bind("web.enabled", &c.Web.Enabled, optionalBoolean),
		bind("web.client", &c.Web.Client, filePath),

		bind("tls.certificate", &c.TLS.Certificate, filePath),
		bind("tls.key", &c.TLS.Key, filePath),

		bind("jwt.key", &c.JWT.Key, filePath),
		bind("jwt.jwks_url", &c.JWT.JWKSURL, text),
		bind("jwt.algorithm", &c.JWT.Algorithm, oneOf("EdDSA", "ES256", "ES384", "ES512", "RS256", "RS384", "RS512",
			"PS256", "PS384", "PS512", "HS256", "HS384", "HS512")),
		bind("jwt.audience", &c.JWT.Audience, text),
		bind("jwt.issuer", &c.JWT.Issuer, text),

		bind("log.level", &c.Log.Level, level),
		bind("log.format", &c.Log.Format, oneOf(LogText, LogJSON)),
		{"log.categories", c.Log.addCategories},

		bind("lua.max_instructions", &c.Lua.Instructions, orUnlimited(scripting.Unlimited, whole[int64](10_000, million*million))),
		bind("lua.max_time", &c.Lua.Time, orUnlimited(scripting.Unlimited, duration(time.Millisecond, time.Hour))),
		bind("lua.max_memory", &c.Lua.Memory, orUnlimited(scripting.Unlimited, size[int64](mib, 1024*gib))),
		bind("lua.max_string_size", &c.Lua.StringBytes, size[int](kib, gib)),
		bind("lua.max_source_size", &c.Lua.SourceBytes, size[int](kib, 16*mib)),
		bind("lua.max_call_depth", &c.Lua.CallDepth, whole(200, 200_000)),

		bind("saves.store", &c.Saves.Store, saveStore),
		bind("saves.listen_url", &c.Saves.ListenURL, listenURL),
		bind("saves.load_timeout", &c.Saves.LoadTimeout, duration(time.Second, time.Hour)),
		bind("saves.lease_time", &c.Saves.LeaseTime, duration(time.Second, time.Hour)),
		bind("saves.flush_timeout", &c.Saves.FlushTimeout, duration(time.Second, time.Hour)),
	}
}

// keys declares the settings of a [[playlist]], besides its options.
func (p *Playlist) keys() []key {
	return []key{
		bind("playlist.name", &p.Name, playlistName),
		bind("playlist.title", &p.Title, text),
		bind("playlist.experience", &p.Experience, text),
		bind("playlist.max_players", &p.MaxPlayers, optionalCount),
	}
}

func findKey(keys []key, name string) (key, bool) {
	for _, k := range keys {
		if k.name == name {
			return k, true
		}
	}
	return key{}, false
}
