package machine

import (
	"context"
	"fmt"
	"log/slog"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/gamelog"
	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

const (
	// These count the lines of one level in one second of game time.
	maxLinesPerPlace = 100
	maxLinesPerLevel = 500

	maxLogText   = 4000
	maxLogFields = 32
	maxFieldText = 500
)

var logFormat = Format{Entries: 50}

// logQuota counts the lines of one level. It goes by game time, so a replay leaves out the same lines as its match.
// Each level has its own, so that a flood of debug lines cannot hide an error.
type logQuota struct {
	second  float64
	total   int
	byPlace map[string]int
}

// take returns why a line must be left out, or "".
func (q *logQuota) take(now float64, place string) (problem string) {
	if second := math.Floor(now); second != q.second || q.byPlace == nil {
		*q = logQuota{second: second, byPlace: map[string]int{}}
	}
	switch {
	case q.byPlace[place] == maxLinesPerPlace:
		return "this line logs more than 100 times a second, and the rest are left out"
	case q.total == maxLinesPerLevel:
		return "the game logs more than 500 lines of one level in a second, and the rest are left out"
	}
	q.byPlace[place]++
	q.total++
	return ""
}

// Log writes a line for the script that called the running Go function. Fields may be nil.
func (m *Machine) Log(L *lua.LState, level slog.Level, text lua.LValue, fields *lua.LTable) {
	if !m.log.Enabled(context.Background(), level) {
		return
	}
	if m.logQuotas[level] == nil {
		m.logQuotas[level] = &logQuota{}
	}
	file, line := lua51.Where(L)
	place := fmt.Sprintf("%s:%d", file, line)
	if problem := m.logQuotas[level].take(m.Engine.Time(), place); problem != "" {
		m.Engine.Warn("Log", place+": "+problem)
		return
	}
	machine, now := "server", 0.0
	if m.Engine.NetMode() == engine.Client {
		machine = "client"
	}
	if w := m.Engine.World(); w != nil {
		now = math.Round(w.Time()*1000) / 1000
	}
	m.log.LogAttrs(context.Background(), level, termtext.Shorten(m.Engine.Translations().Translate(logFormat.Text(text)), maxLogText),
		slog.GroupAttrs(gamelog.Fields, logFields(fields)...),
		slog.Float64(gamelog.Time, now), slog.String(gamelog.Machine, machine), slog.String(gamelog.Place, place))
}

// logFields keeps numbers and booleans as they are, for JSON. Everything else becomes text.
func logFields(fields *lua.LTable) (attrs []slog.Attr) {
	if fields == nil {
		return nil
	}
	for key, value := range tableEntries(fields) {
		if len(attrs) == maxLogFields {
			break
		}
		name := termtext.Shorten(logFormat.Text(key.(lua.LValue)), maxFieldText)
		flag, isBool := value.(lua.LBool)
		number, isNumber := value.(lua.LNumber)
		switch n := float64(number); {
		case isBool:
			attrs = append(attrs, slog.Bool(name, bool(flag)))
		case isNumber && n == math.Trunc(n) && math.Abs(n) <= 1<<53: // as a float, a million would be written 1e+06
			attrs = append(attrs, slog.Int64(name, int64(n)))
		case isNumber && !math.IsNaN(n) && !math.IsInf(n, 0):
			attrs = append(attrs, slog.Float64(name, n))
		default:
			attrs = append(attrs, slog.String(name, termtext.Shorten(logFormat.Text(value.(lua.LValue)), maxFieldText)))
		}
	}
	return attrs
}
