//go:build !js

package peer

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// tapedDriver is the net driver as the game sees it. It overrides the methods in which the driver may run
// game code, and those whose results depend on the network.
type tapedDriver struct {
	*replication.Server
	machine *Server
}

func (d tapedDriver) Receive(dt float64) {
	d.machine.fromNetwork("receive", func() { d.Server.Receive(dt) })
}

func (d tapedDriver) Send() { d.machine.fromNetwork("send", d.Server.Send) }

func (d tapedDriver) WorldChanged(w *engine.World) {
	d.machine.fromNetwork("travel", func() { d.Server.WorldChanged(w) })
}

func (d tapedDriver) SendRPC(o *engine.Object, rpc *schema.RPC, args []schema.Value) {
	d.machine.fromNetwork("rpc", func() { d.Server.SendRPC(o, rpc, args) })
}

func (d tapedDriver) Notice(a *engine.Actor, notice engine.Notice) {
	if notice == engine.Leaving {
		d.machine.fromNetwork("leaving", func() { d.Server.Notice(a, notice) })
	} else {
		d.Server.Notice(a, notice)
	}
}

func (d tapedDriver) Connections() (open []engine.Connection) {
	connections := d.machine.connections()
	numbers := tape.Ask(d.machine.tape, "connections", func() (numbers []int) {
		isOpen := map[engine.Connection]bool{}
		for _, live := range d.Server.Connections() {
			isOpen[live] = true
		}
		for _, c := range connections {
			if c.live == nil || isOpen[c.live] {
				numbers = append(numbers, c.number)
			}
		}
		return numbers
	})
	for _, number := range numbers {
		if c := connectionNumbered(connections, number); c != nil {
			open = append(open, c)
		}
	}
	return open
}

// netStats is engine.NetStats as a recording stores it.
type netStats struct {
	Totals      engine.NetStats
	Connections map[int]engine.ConnectionStats
}

func (d tapedDriver) Stats() engine.NetStats {
	connections := d.machine.connections()
	answer := tape.Ask(d.machine.tape, "net stats", func() netStats {
		stats := netStats{d.Server.Stats(), map[int]engine.ConnectionStats{}}
		byLive := map[engine.Connection]engine.ConnectionStats{}
		for _, counts := range stats.Totals.Connections {
			byLive[counts.Connection] = counts
		}
		for _, c := range connections {
			if counts, found := byLive[c.live]; found || c.live == nil {
				counts.Connection = nil
				stats.Connections[c.number] = counts
			}
		}
		stats.Totals.Connections = nil
		return stats
	})
	stats := answer.Totals
	for _, c := range connections {
		if counts, found := answer.Connections[c.number]; found {
			counts.Connection = c
			stats.Connections = append(stats.Connections, counts)
		}
	}
	return stats
}

// connections returns those of the players who have not dropped, oldest first.
func (s *Server) connections() (all []*connection) {
	for _, p := range s.players.all {
		if p.connection != nil {
			all = append(all, p.connection)
		}
	}
	slices.SortFunc(all, func(a, b *connection) int { return cmp.Compare(a.number, b.number) })
	return all
}

func connectionNumbered(sorted []*connection, number int) *connection {
	if at, found := slices.BinarySearchFunc(sorted, number, func(c *connection, number int) int { return cmp.Compare(c.number, number) }); found {
		return sorted[at]
	}
	return nil
}
