//go:build !js

package scripting

import (
	"errors"
	"log/slog"

	"github.com/gamehost/gamehost/internal/gamelog"
	"github.com/gamehost/gamehost/runtime/debugdraw"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

var levelNames = map[slog.Level]string{slog.LevelDebug: "Debug", slog.LevelInfo: "Info", slog.LevelWarn: "Warn", slog.LevelError: "Error"}

// declareDebugOutput declares how a spec sees what a machine has logged and drawn.
func declareDebugOutput[M RigMachine](m *bind.Value[M]) {
	tables := bind.List(bind.Data.As("table<string, any>"))
	m.Method("Logs", "Returns what it has written with `Log` since the last call, each as `{ Level, Text, Fields, Time, Place }`.",
		bind.TryFn0(tables, func(on M) ([]any, error) { return takeLogs(on) }))
	m.Method("DebugShapes", "Returns what its debug drawing shows now. Each has `Kind`, `Location` and `Color`, and `End`, `Radius`, `Size`, `Yaw` or `Text`.",
		bind.TryFn0(tables, func(on M) ([]any, error) { return debugShapes(on.Scripts()) }))
}

func takeLogs(on RigMachine) (lines []any, err error) {
	// RigMachine is released, and so cannot gain a method.
	logger, keepsLogs := on.(interface{ Logs() []gamelog.Line })
	if !keepsLogs {
		return nil, errors.New("this machine keeps no log")
	}
	for _, line := range logger.Logs() {
		lines = append(lines, map[string]any{
			"Level": levelNames[line.Level], "Text": line.Text, "Fields": line.Fields, "Time": line.Time, "Place": line.Place,
		})
	}
	return lines, nil
}

func debugShapes(r *Runtime) (shapes []any, err error) {
	if r == nil || r.machine.Engine.World() == nil {
		return nil, errNoScripts
	}
	for _, s := range debugdraw.Shapes(r.machine.Engine.World()) {
		shape := map[string]any{"Kind": s.Kind, "Location": s.Location, "Color": s.Color}
		switch s.Kind {
		case "Circle":
			shape["Radius"] = s.Radius
		case "Box":
			shape["Size"], shape["Yaw"] = s.Size, s.Yaw
		case "String":
			shape["Text"] = s.Text
		default:
			shape["End"] = s.End
		}
		shapes = append(shapes, shape)
	}
	return shapes, nil
}
