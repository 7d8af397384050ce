package luajson

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// Decode returns the value of a JSON text, which is never nil, or what is wrong with the text.
func Decode(L *lua.LState, text string) (lua.LValue, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the JSON has %d bytes, over the limit of %d MiB", len(text), MaxBytes>>20)
	}
	lua51.Charge(L, len(text))
	text = strings.TrimPrefix(text, "\ufeff") // some backends start with a byte order mark
	// Unmarshal refuses what follows the value, and gives the place of an error. Only a Decoder keeps a number's digits.
	if syntax, found := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); found {
		return nil, fmt.Errorf("the text is not JSON: %w, at byte %d", syntax, syntax.Offset)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var parsed any
	if err := decoder.Decode(&parsed); err != nil {
		return nil, err
	}
	return toLua(L, parsed, 0)
}

func toLua(L *lua.LState, parsed any, depth int) (lua.LValue, error) {
	lua51.Charge(L, instructionsPerValue)
	switch v := parsed.(type) {
	case nil:
		return Null, nil
	case json.Number:
		return numberToLua(machine.Of(L), string(v))
	case []any:
		return listToLua(L, v, depth+1)
	case map[string]any:
		return objectToLua(L, v, depth+1)
	}
	return machine.Of(L).ToLua(parsed), nil
}

// numberToLua keeps an integer that a Lua number would round, such as a 64-bit id, as a string of its digits.
func numberToLua(m *machine.Machine, digits string) (lua.LValue, error) {
	if !strings.ContainsAny(digits, ".eE") {
		if n, err := strconv.ParseInt(digits, 10, 64); err != nil || n > maxExact || n < -maxExact {
			return m.ToLua(digits), nil
		}
	}
	n, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return nil, fmt.Errorf("the JSON has the number %.40s, which is too large", digits)
	}
	return m.Number(n), nil
}

var errTooDeep = fmt.Errorf("the JSON nests more than %d deep", maxDepth)

func listToLua(L *lua.LState, items []any, depth int) (_ lua.LValue, err error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	if len(items) > lua51.MaxListLength {
		return nil, fmt.Errorf("the JSON has a list of more than %d items", lua51.MaxListLength)
	}
	for i, item := range items {
		if items[i], err = toLua(L, item, depth); err != nil {
			return nil, err
		}
	}
	return machine.Of(L).ToLua(items), nil
}

func objectToLua(L *lua.LState, fields map[string]any, depth int) (_ lua.LValue, err error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	if len(fields) == 0 {
		return NewObject(machine.Of(L)), nil
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) { // in order, so that each run meets the same error first
		if fields[key], err = toLua(L, fields[key], depth); err != nil {
			return nil, err
		}
	}
	return machine.Of(L).ToLua(fields), nil
}
