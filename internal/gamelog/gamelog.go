// Package gamelog names the parts of a line that a script writes with Log.Info and the like.
// Users' tools read these names in JSON logs, so they never change.
package gamelog

import "log/slog"

// Category is that of every such line.
const Category = "game"

// The keys of a line's attributes. Fields is a group, so that a script's own names cannot clash with the log's.
const (
	Room    = "room"
	Time    = "game_time"
	Machine = "machine"
	Place   = "place"
	Fields  = "fields"
)

// Line is one line, as a spec reads it.
type Line struct {
	Level       slog.Level
	Text, Place string
	Time        float64
	// Fields has booleans, float64s and strings.
	Fields map[string]any
}

// Read returns the line in a record, if it has one.
func Read(record slog.Record) (line Line, found bool) {
	line = Line{Level: record.Level, Text: record.Message, Fields: map[string]any{}}
	for attr := range record.Attrs {
		switch value := attr.Value; {
		case attr.Key == Place:
			line.Place = value.String()
		case attr.Key == Time && value.Kind() == slog.KindFloat64:
			line.Time, found = value.Float64(), true
		case attr.Key == Fields && value.Kind() == slog.KindGroup:
			for _, field := range value.Group() {
				line.Fields[field.Key] = field.Value.Any()
				if field.Value.Kind() == slog.KindInt64 {
					line.Fields[field.Key] = float64(field.Value.Int64())
				}
			}
		}
	}
	return line, found
}
