package api

import (
	"errors"
	"fmt"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// These are globals, and not fields of math, string and table, so that a game which has written
// `math.round = math.round or ...` keeps its own.
func init() {
	register(81, "Helpers", "What Lua's own library lacks. A game that assigns one of these globals keeps its own.", func(t *bind.Topic) {
		declareHelpers(t)
		declareRandomStream(t)
	})
}

// listType is a table or a List itself, and not a copy.
var listType = bind.NewType("table", func(_ bind.Call, value lua.LValue) (lua51.Collection, error) {
	list := lua51.CollectionOf(value)
	if list == nil {
		return nil, bind.Expected("a list, in { }", value)
	}
	return list, nil
}, nil)

func declareHelpers(t *bind.Topic) {
	number := bind.Number.Named
	t.Function("Clamp", "Returns the nearest number from `min` to `max`.", bind.TryFn3(number("value"), number("min"), number("max"), bind.Number,
		func(_ bind.Call, value, low, high float64) (float64, error) {
			return max(low, min(value, high)), checkInterval(low, high)
		})).Example(`self.Fuel = Clamp(self.Fuel + gain, 0, 100)`)
	t.Function("Round", "Returns the nearest whole number, or the nearest with that many decimals. A half goes away from zero.",
		bind.Fn2(number("value"), bind.Int.Optional().Named("decimals"), bind.Number.As("integer"), round)).
		Example(`print(Round(2.5), Round(3.14159, 2), Round(1234, -2)) -- 3  3.14  1200`)
	t.Function("Lerp", "Returns the number that is a share of the way from one to another. The share is not clamped. Vectors and Rotators have a method `Lerp`.",
		bind.Fn3(number("from"), number("to"), lerpShare, bind.Number, lerp))
	t.Function("Split", "Returns the parts of a text between its separators, empty ones too. The separator is plain text, and not a pattern. "+
		"Without one, it returns the words.",
		bind.Fn2(bind.String.Named("text"), separatorType.Named("separator"), bind.List(bind.String), split)).
		Example(`local command, name = unpack(Split("/kick  Ann"))`)
	t.Function("Find", "Returns the index of the first element that equals a value, and that element; or nil. "+
		"Given a function, it finds the first element for which that returns a true value.",
		bind.Fn2(listType.Named("list"), bind.Lua.Named("wanted"),
			bind.Results(bind.Int.Optional().Named("index"), bind.Lua.Named("element")), find)).
		Example(`local _, key = Find(self.Items, function(item) return item.Kind == "Key" end)`)
}

func checkInterval(low, high float64) error {
	if low > high {
		return fmt.Errorf("min is %s, which is above max, %s", lua51.FormatNumber(low), lua51.FormatNumber(high))
	}
	return nil
}

func round(_ bind.Call, value float64, decimals int) float64 {
	rounded := math.Round(value)
	switch scale := math.Pow10(max(decimals, -decimals)); {
	case decimals > 0 && math.Abs(value*scale) < 1<<53:
		rounded = math.Round(value*scale) / scale
	case decimals > 0:
		return value // it has no more decimals than that
	case decimals < 0:
		scale = min(scale, math.MaxFloat64)
		rounded = math.Round(value/scale) * scale
	}
	if rounded == 0 {
		return 0 // and not -0, which would be printed with its sign
	}
	return rounded
}

func lerp(_ bind.Call, from, to, share float64) float64 {
	if share == 1 {
		return to
	}
	// The conversion forbids a fused multiply and add, whose result differs between processors.
	return from + float64((to-from)*share)
}

var separatorType = bind.Convert(bind.String, func(_ bind.Call, separator string) (string, error) {
	if separator == "" {
		return "", errors.New("it is empty; for each character of a text, use text:gmatch(utf8.charpattern)")
	}
	return separator, nil
}).Optional()

func split(c bind.Call, text, separator string) (parts []string) {
	const bytesPerInstruction, bytesPerPart = 8, 48
	lua51.Charge(c.L, len(text)/bytesPerInstruction)
	found := strings.FieldsSeq(text)
	if separator != "" {
		found = strings.SplitSeq(text, separator)
	}
	for part := range found {
		c.VM.Allocate(bytesPerPart + len(part))
		lua51.Charge(c.L, 1)
		parts = append(parts, strings.Clone(part)) // so that a short part does not keep a long text alive
	}
	return parts
}

func find(c bind.Call, list lua51.Collection, wanted lua.LValue) []any {
	for i := 1; i <= list.Len(c.L); i++ {
		lua51.Charge(c.L, 1)
		element := list.Get(c.L, lua.LNumber(i))
		if lua51.Matches(c.L, element, wanted) {
			return []any{i, element}
		}
	}
	return []any{nil}
}
