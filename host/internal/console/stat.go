package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/runtime/engine"
)

const topRows = 8

func stat(ctx context.Context, r *room.Room, topic string) (string, error) {
	return read(ctx, r, func(server *peer.Server) (string, error) { return describe(server, topic) })
}

func describe(server *peer.Server, topic string) (string, error) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	switch topic {
	case "game":
		statGame(table, server)
	case "net":
		statNet(table, server)
	default:
		return "", errors.New("write stat game, or stat net")
	}
	err := table.Flush()
	return strings.TrimRight(text.String(), "\n"), err
}

func statGame(w io.Writer, server *peer.Server) {
	director, e := server.Director(), server.Engine()
	counts, players := e.Counts(), director.Game().PlayerControllers()
	fmt.Fprintf(w, "%s: %s, frame %d, %.1f s in this world\n", director.Current().Name, director.State(), e.Frame(), e.World().Time())
	fmt.Fprintf(w, "players %d, actors %d, components %d, timers %d, script errors %d\n",
		len(players), counts.Actors, counts.Components, counts.Timers, e.FaultCount())
	if len(players) > 0 {
		fmt.Fprintln(w, "\nID\tPLAYER\tCONTROLLER")
	}
	for _, player := range players {
		fmt.Fprintf(w, "%d\t%q\t%s\n", idOf(player), nameOf(player), player.Name())
	}
	classes := map[string]uint64{}
	for _, actor := range e.World().Actors(engine.ActorClass) {
		classes[actor.Class().Name()]++
	}
	top(w, "CLASS\tACTORS", classes)
}

func statNet(w io.Writer, server *peer.Server) {
	counters, counts := server.Engine().NetDriver().(engine.NetCounters)
	if !counts {
		fmt.Fprintln(w, "the game is standalone, and has no network")
		return
	}
	stats, names := counters.Stats(), map[engine.Connection]string{}
	for _, player := range server.Director().Game().PlayerControllers() {
		names[player.Connection()] = nameOf(player)
	}
	fmt.Fprintf(w, "connections %d; since the start, %d bytes sent and %d received\n", len(stats.Connections), stats.BytesSent, stats.BytesReceived)
	if len(stats.Connections) > 0 {
		fmt.Fprintln(w, "\nPLAYER\tADDRESS\tROUND TRIP\tLOSS\tSENT\tRECEIVED\tACTORS")
	}
	for _, c := range stats.Connections {
		fmt.Fprintf(w, "%q\t%s\t%.0f ms\t%.1f%%\t%d\t%d\t%d\n",
			names[c.Connection], c.Connection.Address(), 1000*c.Connection.RoundTrip(), 100*c.Loss, c.BytesSent, c.BytesReceived, c.Actors)
	}
	calls := map[string]uint64{}
	for name, rpc := range stats.RPCs {
		calls[name] = rpc.Bytes
	}
	top(w, "CLASS\tBYTES", stats.Classes)
	top(w, "RPC\tBYTES", calls)
	top(w, "DROPPED CALLS\tCOUNT", stats.DroppedCalls)
}

// top lists the largest counts, if there are any.
func top(w io.Writer, header string, counts map[string]uint64) {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	if len(names) > 0 {
		fmt.Fprintln(w, "\n"+header)
	}
	for _, name := range names[:min(len(names), topRows)] {
		fmt.Fprintf(w, "%s\t%d\n", name, counts[name])
	}
	if len(names) > topRows {
		fmt.Fprintf(w, "and %d more\n", len(names)-topRows)
	}
}
