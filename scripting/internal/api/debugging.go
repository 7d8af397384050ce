package api

import (
	"cmp"
	"log/slog"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/runtime/debugdraw"
	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

func init() {
	register(210, "Logging and debug drawing", "What is drawn here shows only in Play and on the dashboard. In production a call to draw returns at once.",
		func(t *bind.Topic) {
			declareLog(t)
			declareDebugDrawing(t)
			declareTimeDilation(t)
		})
}

func declareLog(t *bind.Topic) {
	fields := bind.NewType("table<string, any>", func(_ bind.Call, value lua.LValue) (*lua.LTable, error) {
		table, isTable := value.(*lua.LTable)
		if !isTable {
			return nil, bind.Expected("a table of named values, such as { Health = 10 }", value)
		}
		return table, nil
	}, nil)
	at := func(level slog.Level) bind.Body[bind.Call] {
		return bind.Do2(bind.Lua.Named("text"), fields.Optional().Named("fields"),
			func(c bind.Call, text lua.LValue, fields *lua.LTable) { c.Log(c.L, level, text, fields) })
	}
	log := t.Namespace("Log", "Writes to the host's log. Each line has its room, game time, machine, and file and line.")
	log.Function("Debug", "Logs a detail. The dashboard shows it, and the terminal only if `log.level` or `log.categories` says so.", at(slog.LevelDebug))
	log.Function("Info", "Logs something that happened.", at(slog.LevelInfo)).
		Example(`Log.Info("the door opened", { Door = self, Keys = 2 })`)
	log.Function("Warn", "Logs something that looks wrong.", at(slog.LevelWarn))
	log.Function("Error", "Logs something that is wrong, and goes on. It fails a spec that does not read it with `Errors`.", at(slog.LevelError))
}

const (
	maxDebugText = 200
	// No picture needs a longer radius, and the page cannot draw an endless one.
	maxDebugRadius = 1e6
)

type debugStyle struct {
	Color         string
	Duration, Yaw float64
}

func (s debugStyle) draw(w *engine.World, shape debugdraw.Shape) {
	shape.Color = cmp.Or(s.Color, display.HexColor("yellow"))
	debugdraw.Draw(w, shape, s.Duration)
}

func declareDebugDrawing(t *bind.Topic) {
	type S = debugStyle
	hexColor := bind.Convert(bind.String, func(_ bind.Call, name string) (string, error) { return display.ParseColor(name) })
	color := bind.Field("Color", hexColor, "As a `Visual` takes; yellow by default.", func(s *S) *string { return &s.Color })
	duration := bind.Field("Duration", between(0, math.Inf(1), 0), "Seconds of game time. By default it lasts one frame, so draw it in `Tick`.",
		func(s *S) *float64 { return &s.Duration })
	yaw := bind.Field("Yaw", between(-1e9, 1e9, 0), "Turns it.", func(s *S) *float64 { return &s.Yaw })
	style := bind.Struct("DebugStyle", color, duration).Optional().Named("style")
	boxStyle := bind.Struct("DebugBoxStyle", color, duration, yaw).Optional().Named("style")

	world := worldKind.In(t, "")
	segment := func(kind string) bind.Body[*engine.World] {
		return bind.Do3(finiteVector.Named("from"), finiteVector.Named("to"), style, func(w *engine.World, from, to geom.Vector, s S) {
			s.draw(w, debugdraw.Shape{Kind: kind, Location: from, End: to})
		}).UnlessProduction()
	}
	world.Method("DrawDebugLine", "Draws a line.", segment("Line")).
		Example(`World:DrawDebugLine(self.Location, target.Location, { Color = "red", Duration = 2 })`)
	world.Method("DrawDebugArrow", "Draws a line with a head at its end.", segment("Arrow"))
	world.Method("DrawDebugCircle", "Draws a level circle.",
		bind.Do3(finiteVector.Named("center"), metres.Named("radius"), style, func(w *engine.World, center geom.Vector, radius float64, s S) {
			s.draw(w, debugdraw.Shape{Kind: "Circle", Location: center, Radius: min(radius, maxDebugRadius)})
		}).UnlessProduction())
	world.Method("DrawDebugBox", "Draws a box. Its size is from side to side, as a `Collider`'s is.",
		bind.Do3(finiteVector.Named("center"), finiteVector.Named("size"), boxStyle, func(w *engine.World, center, size geom.Vector, s S) {
			s.draw(w, debugdraw.Shape{Kind: "Box", Location: center, Size: size, Yaw: s.Yaw})
		}).UnlessProduction())
	text := bind.Convert(bind.Lua, func(_ bind.Call, value lua.LValue) (string, error) {
		return termtext.Shorten(machine.Format{Entries: 20}.Text(value), maxDebugText), nil
	})
	world.Method("DrawDebugString", "Writes a text, or any other value, at a place.",
		bind.Do3(finiteVector.Named("location"), text.Named("text"), style, func(w *engine.World, location geom.Vector, text string, s S) {
			s.draw(w, debugdraw.Shape{Kind: "String", Location: location, Text: text})
		}).UnlessProduction())
	world.Method("ClearDebugShapes", "Removes all that this machine has drawn.", bind.Do0(debugdraw.Clear))
}

func declareTimeDilation(t *bind.Topic) {
	world := worldKind.In(t, "")
	world.Method("SetTimeDilation", "Slows this world down, from 1 to 0.05: at 0.25, a second of game time takes four. Only the server calls it, and its clients follow.",
		bind.Try1(bind.Number.Named("dilation"), func(w *engine.World, dilation float64) error { return gameplay.GameOf(w).SetTimeDilation(dilation) })).
		Example(`World:SetTimeDilation(0.25)`)
	world.Method("GetTimeDilation", "Returns the seconds of game time that pass in a real one.", bind.Fn0(bind.Number, (*engine.World).TimeDilation))
}
