package display

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
)

// CueData is the named values that a cue carries, as a JSON object. The empty text is none.
type CueData string

// NewCueData takes booleans, numbers, text and vectors.
func NewCueData(values map[string]any) (CueData, error) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !fitsCue(values[name]) {
			return "", fmt.Errorf("a cue's Data holds booleans, finite numbers, UTF-8 text and Vectors, and %.40q is not one of those", name)
		}
	}
	if len(values) == 0 {
		return "", nil
	}
	text, err := json.Marshal(values)
	if len(text) > engine.MaxCueData {
		return "", fmt.Errorf("a cue's Data has %d bytes as JSON, over the limit of %d; send more with an RPC", len(text), engine.MaxCueData)
	}
	return CueData(text), err
}

func fitsCue(value any) bool {
	switch v := value.(type) {
	case bool, int:
		return true
	case float64:
		return !math.IsNaN(v) && !math.IsInf(v, 0)
	case string:
		return utf8.ValidString(v)
	case geom.Vector:
		return v.IsFinite()
	}
	return false
}

// Values returns a new map of the values. It leaves out what NewCueData would not have written.
func (data CueData) Values() map[string]any {
	var entries map[string]json.RawMessage
	_ = json.Unmarshal([]byte(data), &entries) // what is no object has no values
	values := make(map[string]any, len(entries))
	for name, entry := range entries {
		var value any
		var vector geom.Vector
		if entry[0] == '{' && json.Unmarshal(entry, &vector) == nil {
			values[name] = vector
		} else if json.Unmarshal(entry, &value) == nil && fitsCue(value) {
			values[name] = value
		}
	}
	return values
}

// MarshalJSON writes the values as an object, and not as a text.
func (data CueData) MarshalJSON() ([]byte, error) { return json.Marshal(data.Values()) }
