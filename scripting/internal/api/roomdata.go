package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// roomData is a value that leaves its room: one that JSON holds with no loss.
var roomData = bind.NewType("any", func(c bind.Call, given lua.LValue) (any, error) {
	value, err := c.ToData(given)
	if notData, ok := errors.AsType[*machine.NotDataError](err); ok {
		return nil, fmt.Errorf("expected numbers, strings, booleans and tables of those, got %s", notData.Got)
	}
	if err != nil {
		return nil, err
	}
	return value, checkRoomData(value)
}, nil)

func checkRoomData(value any) error {
	switch v := value.(type) {
	case nil, bool, string:
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return fmt.Errorf("expected a finite number, got %v", v)
		}
	case []any:
		for _, item := range v {
			if err := checkRoomData(item); err != nil {
				return err
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if err := checkRoomData(v[key]); err != nil {
				return err
			}
		}
	case geom.Vector, geom.Rotator:
		return errors.New("a Vector or a Rotator cannot go here; give its numbers")
	default:
		return errors.New("a table's keys must be all strings, or the numbers from 1 up")
	}
	return nil
}

// encodeRoomData returns roomData as JSON, or the problem with what it holds.
func encodeRoomData(what string, value any, limit int) (string, error) {
	tooLarge := fmt.Errorf("%s is too large: the limit is %d bytes, as JSON", what, limit)
	// A small table can hold one long string many times, so the text is counted before any of it is copied.
	left := limit
	if !textFits(value, &left) {
		if left < 0 {
			return "", tooLarge
		}
		return "", fmt.Errorf("%s has a string that is not UTF-8 text", what)
	}
	text, err := json.Marshal(value)
	if err == nil && len(text) > limit {
		err = tooLarge
	}
	return string(text), err
}

// textFits takes the bytes of a value's strings from *left. It stops when none are left, or at a string that is not UTF-8.
func textFits(value any, left *int) bool {
	switch v := value.(type) {
	case string:
		*left -= len(v)
		return *left >= 0 && utf8.ValidString(v)
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !textFits(item, left) })
	case map[string]any:
		return !slices.ContainsFunc(slices.Sorted(maps.Keys(v)), func(key string) bool { return !textFits(key, left) || !textFits(v[key], left) })
	}
	return true
}

// decodeRoomData returns nil for "", and for text that a damaged recording has spoilt.
func decodeRoomData(c bind.Call, text string) lua.LValue {
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		return lua.LNil
	}
	return c.ToLua(value)
}
