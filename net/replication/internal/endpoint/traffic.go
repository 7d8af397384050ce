package endpoint

import (
	"log/slog"
	"maps"

	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
)

// DropReason says why a call did not run. The reasons are the keys of engine.NetStats.DroppedCalls.
type DropReason string

// The reasons.
const (
	DroppedGone      DropReason = "gone"
	DroppedNotOwner  DropReason = "not owner"
	DroppedSignature DropReason = "signature"
	DroppedRate      DropReason = "rate"
	DroppedLate      DropReason = "late"
	DroppedBudget    DropReason = "budget"
	DroppedOffline   DropReason = "offline"
	DroppedValidator DropReason = "validator error"
)

// Traffic counts a driver's calls, and the bytes of its closed connections. An open connection counts its own.
type Traffic struct {
	log                      *slog.Logger
	bytesSent, bytesReceived uint64
	calls                    map[string]engine.RPCStats
	dropped                  map[string]uint64
}

// NewTraffic returns counters that log each dropped call, at level debug.
func NewTraffic(log *slog.Logger) Traffic {
	return Traffic{log: log, calls: map[string]engine.RPCStats{}, dropped: map[string]uint64{}}
}

// CountCall counts a call that was sent or received.
func (t *Traffic) CountCall(name string, bits int) {
	stats := t.calls[name]
	stats.Calls++
	stats.Bytes += uint64(bits+7) / 8
	t.calls[name] = stats
}

// DropCall counts a call that will not run.
func (t *Traffic) DropCall(why DropReason) {
	t.dropped[string(why)]++
	t.log.Debug("a call was dropped", "reason", string(why))
}

// CountClosed keeps the bytes of a connection that the driver is about to forget.
func (t *Traffic) CountClosed(conn *session.Conn) {
	stats := conn.Stats()
	t.bytesSent += stats.BytesSent
	t.bytesReceived += stats.BytesReceived
}

// Stats returns a copy of the counts. Add the open connections to it with AddConnection.
func (t *Traffic) Stats() engine.NetStats {
	return engine.NetStats{
		BytesSent: t.bytesSent, BytesReceived: t.bytesReceived,
		RPCs: maps.Clone(t.calls), DroppedCalls: maps.Clone(t.dropped),
	}
}

// AddConnection lists an open connection, and adds its bytes to the totals.
func AddConnection(to *engine.NetStats, connection engine.Connection, stats session.Stats, actors int) {
	to.BytesSent += stats.BytesSent
	to.BytesReceived += stats.BytesReceived
	to.Connections = append(to.Connections, engine.ConnectionStats{
		Connection: connection, BytesSent: stats.BytesSent, BytesReceived: stats.BytesReceived, Loss: stats.Loss, Actors: actors,
	})
}
