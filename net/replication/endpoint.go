package replication

import (
	"log/slog"
	"maps"

	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Why a call did not run: the keys of NetStats.DroppedCalls.
const (
	droppedGone      = "gone"
	droppedNotOwner  = "not owner"
	droppedSignature = "signature"
	droppedRate      = "rate"
	droppedLate      = "late"
	droppedBudget    = "budget"
	droppedOffline   = "offline"
	droppedValidator = "validator error"
)

// endpoint is what the two drivers have in common.
type endpoint struct {
	engine *engine.Engine
	log    *slog.Logger
	// now is the sum of the steps that Receive was given, and dt the last of them.
	now, dt float64
	encoder codec.Encoder

	// Both caches hold one generation of classes.
	signatures map[*schema.RPC]uint32
	rpcs       map[*schema.Layout]map[uint32]*schema.RPC

	past    session.Stats // of closed connections
	calls   map[string]engine.RPCStats
	dropped map[string]uint64
}

func newEndpoint(e *engine.Engine, locate func(schema.Referent) codec.Address) endpoint {
	return endpoint{
		engine: e, log: e.Log().With("category", "net"), encoder: codec.Encoder{Locate: locate},
		signatures: map[*schema.RPC]uint32{}, rpcs: map[*schema.Layout]map[uint32]*schema.RPC{},
		calls: map[string]engine.RPCStats{}, dropped: map[string]uint64{},
	}
}

// InterpolationDelay is how many seconds behind the latest news a client shows simulated proxies.
func (p *endpoint) InterpolationDelay() float64 { return interpolationDelay }

func (p *endpoint) signature(rpc *schema.RPC) uint32 {
	signature, known := p.signatures[rpc]
	if !known {
		signature = codec.Signature(rpc)
		p.signatures[rpc] = signature
	}
	return signature
}

// findRPC returns nil for a signature that the object does not have, or no longer has.
func (p *endpoint) findRPC(o *engine.Object, signature uint32) *schema.RPC {
	bySignature := p.rpcs[o.Layout()]
	if bySignature == nil {
		bySignature = map[uint32]*schema.RPC{}
		for _, rpc := range o.Layout().RPCs {
			bySignature[p.signature(rpc)] = rpc
		}
		p.rpcs[o.Layout()] = bySignature
	}
	return bySignature[signature]
}

func (p *endpoint) forgetRPCs() {
	clear(p.signatures)
	clear(p.rpcs)
}

func (p *endpoint) countCall(name string, bits int) {
	stats := p.calls[name]
	p.calls[name] = engine.RPCStats{Calls: stats.Calls + 1, Bytes: stats.Bytes + uint64(bits+7)/8}
}

func (p *endpoint) dropCall(why string) {
	p.dropped[why]++
	p.log.Debug("a call was dropped", "reason", why)
}

func (p *endpoint) countClosed(conn *session.Conn) {
	stats := conn.Stats()
	p.past.BytesSent += stats.BytesSent
	p.past.BytesReceived += stats.BytesReceived
}

func (p *endpoint) stats() engine.NetStats {
	return engine.NetStats{
		BytesSent: p.past.BytesSent, BytesReceived: p.past.BytesReceived,
		RPCs: maps.Clone(p.calls), DroppedCalls: maps.Clone(p.dropped),
	}
}

func addConnection(to *engine.NetStats, connection engine.Connection, conn *session.Conn, actors int) {
	stats := conn.Stats()
	to.BytesSent += stats.BytesSent
	to.BytesReceived += stats.BytesReceived
	to.Connections = append(to.Connections, engine.ConnectionStats{
		Connection: connection, BytesSent: stats.BytesSent, BytesReceived: stats.BytesReceived, Loss: stats.Loss, Actors: actors,
	})
}

// Stats returns the counts of traffic since the server was made.
func (s *Server) Stats() engine.NetStats {
	stats := s.stats()
	for _, c := range s.connections {
		addConnection(&stats, c, c.conn, c.copies)
	}
	stats.Classes, stats.Properties = map[string]uint64{}, map[string]uint64{}
	for id, account := range s.accounts {
		if account.bits > 0 {
			stats.Classes[id] = (account.bits + 7) / 8
		}
		for name, bits := range account.properties {
			if *bits > 0 {
				stats.Properties[id+"."+name] = (*bits + 7) / 8
			}
		}
	}
	return stats
}

// Stats returns the counts of traffic since the client was made.
func (c *Client) Stats() engine.NetStats {
	stats := c.stats()
	addConnection(&stats, (*serverLink)(c), c.conn, c.copies)
	return stats
}
