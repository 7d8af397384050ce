package api

import (
	"errors"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func init() {
	register(130, "Networking", "Connections, and finer control of who is sent what. [Replication](replication.md) has the rules.", func(t *bind.Topic) {
		declareNetDriver(t)
		declareNetConnection(t)
		declareNetControl(t)
	})
}

type (
	netDriver     struct{ engine *engine.Engine }
	netConnection struct {
		engine.Connection
		engine *engine.Engine
	}
	netGroup struct{ engine.NetGroup }
)

var (
	netDriverKind     = bind.NewKind[netDriver]("NetDriver").InWorld()
	netConnectionKind = bind.NewKind[netConnection]("NetConnection").InWorld()
	netGroupKind      = bind.NewKind[netGroup]("NetGroup").InWorld()

	netPlayer = bind.Object[*gameplay.PlayerController](gameplay.PlayerControllerClass)
	netViewer = bind.Convert(netPlayer, func(_ bind.Call, pc *gameplay.PlayerController) (engine.Viewer, error) { return pc, nil })
	netScale  = bind.Convert(bind.Number, func(_ bind.Call, n float64) (float64, error) {
		if n < 0 || math.IsInf(n, 0) {
			return 0, errors.New("expected a finite number that is not negative")
		}
		return n, nil
	})
)

// orNil is a result of a kind, which is nil when its Go value is the zero one.
func orNil[T comparable](kind *bind.Kind[T]) bind.Type[T] {
	t := kind.Optional()
	t.Push = func(c bind.Call, value T) lua.LValue {
		if value == *new(T) {
			return lua.LNil
		}
		return kind.Push(c, value)
	}
	return t
}

func connectionIn(e *engine.Engine, c engine.Connection) netConnection {
	if c == nil {
		return netConnection{}
	}
	return netConnection{c, e}
}

func (d netDriver) connections(onClient bool) []netConnection {
	var all []netConnection
	if onClient == (d.engine.NetMode() == engine.Client) {
		for _, c := range d.engine.NetDriver().Connections() {
			all = append(all, netConnection{c, d.engine})
		}
	}
	return all
}

func netStatsOf(e *engine.Engine) engine.NetStats {
	if counters, counts := e.NetDriver().(engine.NetCounters); counts {
		return counters.Stats()
	}
	return engine.NetStats{}
}

func countsByName(counts map[string]uint64) map[string]any {
	table := map[string]any{}
	for name, count := range counts {
		table[name] = float64(count)
	}
	return table
}

func declareNetDriver(t *bind.Topic) {
	worldKind.In(t, "").Method("GetNetDriver", "Returns this machine's link to the network. A standalone game has none.",
		bind.Fn0(orNil(netDriverKind), func(w *engine.World) netDriver {
			if w.Engine().NetDriver() == nil {
				return netDriver{}
			}
			return netDriver{w.Engine()}
		}))
	actor := bind.Class[*engine.Actor](t, engine.ActorClass, "")
	actor.Method("GetNetConnection", "Returns the connection of the player at the top of its owner chain. On a client that is the one to the server.",
		bind.Fn0(orNil(netConnectionKind), func(a *engine.Actor) netConnection { return connectionIn(a.Engine(), a.NetConnection()) }))
	actor.Hook("GetNetDormancy", "With `NetDormancy = \"DormantPartial\"`, says whether it is dormant for one player, who then keeps it at any distance.",
		netPlayer.Named("viewer")).Returns(bind.Bool)

	driver := netDriverKind.In(t, "A server's link to its clients, or a client's to its server.")
	driver.Method("GetClientConnections", "Returns a server's connections, oldest first. On a client there are none.",
		bind.Fn0(bind.List(netConnectionKind.Type), func(d netDriver) []netConnection { return d.connections(false) }))
	driver.Method("GetServerConnection", "Returns a client's connection.", bind.Fn0(orNil(netConnectionKind), func(d netDriver) netConnection {
		if all := d.connections(true); len(all) > 0 {
			return all[0]
		}
		return netConnection{}
	}))
	driver.Method("GetInterpolationDelay", "Returns how many seconds behind the latest news a client shows simulated proxies.",
		bind.Fn0(bind.Number, func(d netDriver) float64 { return d.engine.NetDriver().InterpolationDelay() }))
	driver.Method("GetStats", "Returns counts since the start: `BytesSent` and `BytesReceived`; on a server, bytes by name in `Classes` and `Properties`; "+
		"`{ Calls, Bytes }` by name in `RPCs`; and `DroppedCalls` by reason.",
		bind.Fn0(bind.Data.As("table<string, any>"), func(d netDriver) any {
			stats, rpcs := netStatsOf(d.engine), map[string]any{}
			for name, rpc := range stats.RPCs {
				rpcs[name] = map[string]any{"Calls": float64(rpc.Calls), "Bytes": float64(rpc.Bytes)}
			}
			return map[string]any{
				"BytesSent": float64(stats.BytesSent), "BytesReceived": float64(stats.BytesReceived), "RPCs": rpcs,
				"Classes": countsByName(stats.Classes), "Properties": countsByName(stats.Properties), "DroppedCalls": countsByName(stats.DroppedCalls),
			}
		})).Example(`for name, bytes in pairs(World:GetNetDriver():GetStats().Properties) do print(name, bytes) end`)
}

func declareNetConnection(t *bind.Topic) {
	connection := netConnectionKind.In(t, "The link between a server and one client. A player who resumes has a new one on the server.")
	connection.Field("Address", "The other side's address and port.", bind.Fn0(bind.String, netConnection.Address))
	connection.Method("GetRoundTrip", "Returns the seconds from sending to hearing back, smoothed.", bind.Fn0(bind.Number, netConnection.RoundTrip))
	connection.Method("GetPlayerController", "Returns the controller of the player at the client's end.",
		bind.Fn0(netPlayer.Optional(), func(c netConnection) *gameplay.PlayerController {
			for _, a := range c.engine.World().Actors(gameplay.PlayerControllerClass) {
				if pc, _ := engine.As[*gameplay.PlayerController](a); pc.Connection() == c.Connection {
					return pc
				}
			}
			return nil
		}))
	connection.Method("GetStats", "Returns `BytesSent`, `BytesReceived`, `Loss` (a share of recent packets) and `Actors` (how many the client holds), or nil once it has closed.",
		bind.Fn0(bind.Data.As("table<string, number>").Optional(), func(c netConnection) any {
			for _, stats := range netStatsOf(c.engine).Connections {
				if stats.Connection == c.Connection {
					return map[string]any{
						"BytesSent": float64(stats.BytesSent), "BytesReceived": float64(stats.BytesReceived), "Loss": stats.Loss, "Actors": stats.Actors,
					}
				}
			}
			return nil
		}))
	connection.Method("Close", "Disconnects, and tells the other side why. The player leaves, and cannot resume.",
		bind.Do1(bind.String.Named("reason"), netConnection.Close))
}

func (d netDriver) control(use func(engine.NetControl)) error {
	control, isServer := d.engine.NetDriver().(engine.NetControl)
	if !isServer {
		return errors.New("only the server decides who is sent what; call this where HasAuthority() is true")
	}
	use(control)
	return nil
}

var netFilterType = bind.Struct("NetFilter",
	bind.Field("OwnerOnly", bind.Bool, "Passes only the player that the actor belongs to.", func(f *engine.NetFilter) *bool { return &f.OwnerOnly }),
	bind.Field("Only", bind.Convert(bind.List(netViewer), func(_ bind.Call, only []engine.Viewer) ([]engine.Viewer, error) {
		return append([]engine.Viewer{}, only...), nil // an empty list passes nobody, where none passes everybody
	}), "The players that pass.", func(f *engine.NetFilter) *[]engine.Viewer { return &f.Only }),
	bind.Field("Except", bind.List(netViewer), "Players that do not pass.", func(f *engine.NetFilter) *[]engine.Viewer { return &f.Except }),
)

func netPrioritizerType() bind.Type[engine.NetPrioritizer] {
	defaults := engine.DefaultNetPrioritizer()
	field := func(name, doc string, at func(*engine.NetPrioritizer) *float64) bind.Part[engine.NetPrioritizer] {
		return bind.Field(name, netScale.Or(*at(&defaults)), doc, at)
	}
	return bind.Struct("NetPrioritizer",
		field("Near", "Up to this many metres the scale is `NearScale`. Default 10.", func(p *engine.NetPrioritizer) *float64 { return &p.Near }),
		field("Far", "From this many metres it is `FarScale`. Default `NetCullDistance`.", func(p *engine.NetPrioritizer) *float64 { return &p.Far }),
		field("NearScale", "Default 4.", func(p *engine.NetPrioritizer) *float64 { return &p.NearScale }),
		field("FarScale", "Default 1.", func(p *engine.NetPrioritizer) *float64 { return &p.FarScale }),
		field("BehindScale", "A further factor behind the view target. Default 1.", func(p *engine.NetPrioritizer) *float64 { return &p.BehindScale }),
		field("OwnerScale", "A further factor for the owner. Default 4.", func(p *engine.NetPrioritizer) *float64 { return &p.OwnerScale }),
	).Or(defaults)
}

func declareNetControl(t *bind.Topic) {
	driver, actor, viewer := netDriverKind.In(t, ""), bind.Actor.Named("actor"), netViewer.Named("viewer")
	driver.Method("SetFilter", "Keeps an actor from some players, whatever its relevancy. With no filter, from none.",
		bind.Try2(actor, netFilterType.Optional().Named("filter"), func(d netDriver, a *engine.Actor, filter engine.NetFilter) error {
			return d.control(func(c engine.NetControl) { c.SetFilter(a, filter) })
		})).Example(`World:GetNetDriver():SetFilter(trap, { Except = { victim } })`)
	driver.Method("SetPrioritizer", "Scales an actor's `NetPriority` by where it stands from each player's view target.",
		bind.Try2(actor, netPrioritizerType().Named("prioritizer"), func(d netDriver, a *engine.Actor, p engine.NetPrioritizer) error {
			return d.control(func(c engine.NetControl) { c.SetPrioritizer(a, &p) })
		})).Example(`World:GetNetDriver():SetPrioritizer(self, { NearScale = 8, BehindScale = 0.25 })`)
	driver.Method("SetPriorityFor", "Multiplies an actor's priority for one player.",
		bind.Try3(actor, viewer, netScale.Named("scale"), func(d netDriver, a *engine.Actor, v engine.Viewer, scale float64) error {
			return d.control(func(c engine.NetControl) { c.SetPriorityFor(a, v, scale) })
		}))
	driver.Method("CreateGroup", "Makes an empty group. The actors of an `\"Exclusion\"` group go only to the players that it allows; "+
		"those of an `\"Inclusion\"` group go to them at any distance.",
		bind.TryFn1(bind.Enum[engine.NetGroupKind]("Exclusion", "Inclusion").Named("kind"), netGroupKind.Type,
			func(d netDriver, kind engine.NetGroupKind) (group netGroup, err error) {
				err = d.control(func(c engine.NetControl) { group.NetGroup = c.NewGroup(kind) })
				return group, err
			})).Example(`local vault = World:GetNetDriver():CreateGroup("Exclusion")
vault:Add(treasure)
vault:SetAllowed(thief, true)`)

	group := netGroupKind.In(t, "Actors that are filtered together. An actor leaves it when it ends, and so does a player.")
	group.Method("Add", "Puts an actor in.", bind.Do1(actor, netGroup.Add))
	group.Method("Remove", "Takes an actor out.", bind.Do1(bind.Actor.OrDestroyed().Named("actor"), netGroup.Remove))
	group.Method("Contains", "Tells whether an actor is in.", bind.Fn1(bind.Actor.OrDestroyed().Named("actor"), bind.Bool, netGroup.Contains))
	group.Method("SetAllowed", "Allows a player, or no longer does. At first none is allowed.", bind.Do2(viewer, bind.Bool.Named("allowed"), netGroup.SetAllowed))
	group.Method("Clear", "Takes every actor out.", bind.Do0(netGroup.Clear))
}
