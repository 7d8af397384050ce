package lua51

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
)

func (vm *VM) newOSLibrary() *lua.LTable {
	if vm.options.Now == nil {
		vm.options.Now = time.Now
	}
	if vm.options.Clock == nil {
		start := vm.options.Now()
		vm.options.Clock = func() float64 { return vm.options.Now().Sub(start).Seconds() }
	}
	return vm.newLibrary([]libraryFunction{
		{"clock", func(L *lua.LState) int { return pushNumber(L, vm.options.Clock()) }},
		{"date", osDate},
		{"difftime", func(L *lua.LState) int { return pushNumber(L, checkInt(L, 1)-optInt(L, 2, 0)) }},
		{"time", osTime},
	})
}

func osTime(L *lua.LState) int {
	now := Of(L).options.Now()
	if isNil(L.Get(1)) {
		return pushNumber(L, now.Unix())
	}
	checkCollection(L, 1)
	const required = -1
	field := func(name string, fallback int) int {
		const limit = 1 << 30
		if n, ok := asNumber(L.GetField(L.Get(1), name)); ok && n > -limit && n < limit {
			return int(n)
		} else if ok {
			fail(L, "field '%s' is out of range in date table", name)
		} else if fallback == required {
			fail(L, "field '%s' missing in date table", name)
		}
		return fallback
	}
	second, minute, hour := field("sec", 0), field("min", 0), field("hour", 12)
	day, month, year := field("day", required), field("month", required), field("year", required)
	return pushNumber(L, time.Date(year, time.Month(month), day, hour, minute, second, 0, now.Location()).Unix())
}

func osDate(L *lua.LState) int {
	vm := Of(L)
	format, isUTC := strings.CutPrefix(optString(L, 1, "%c"), "!")
	when := vm.options.Now()
	if !isNil(L.Get(2)) {
		when = time.Unix(int64(checkInt(L, 2)), 0).In(when.Location())
	}
	if isUTC {
		when = when.In(time.FixedZone("GMT", 0))
	}
	if format == "*t" {
		return push(L, dateTable(L, when))
	}
	text := builder{vm: vm}
	for {
		literal, rest, found := strings.Cut(format, "%")
		if text.add(literal); rest == "" {
			if found {
				text.add("%")
			}
			return push(L, text.value())
		}
		vm.charge(20)
		text.add(formatDate(when, rest[:1]))
		format = rest[1:]
	}
}

func dateTable(L *lua.LState, when time.Time) *lua.LTable {
	table := L.CreateTable(0, 9)
	set := func(name string, n int) { table.RawSetString(name, lua.LNumber(n)) }
	set("year", when.Year())
	set("month", int(when.Month()))
	set("day", when.Day())
	set("hour", when.Hour())
	set("min", when.Minute())
	set("sec", when.Second())
	set("wday", int(when.Weekday())+1)
	set("yday", when.YearDay())
	table.RawSetString("isdst", lua.LBool(when.IsDST()))
	return table
}

// dateLayouts gives strftime's conversions, in the C locale, as layouts of package time.
var dateLayouts = map[string]string{
	"a": "Mon", "A": "Monday", "b": "Jan", "B": "January", "c": time.ANSIC, "d": "02", "D": "01/02/06", "e": "_2",
	"F": time.DateOnly, "h": "Jan", "H": "15", "I": "03", "j": "002", "m": "01", "M": "04", "n": "\n", "p": "PM",
	"P": "pm", "r": "03:04:05 PM", "R": "15:04", "S": "05", "t": "\t", "T": time.TimeOnly, "x": "01/02/06",
	"X": time.TimeOnly, "y": "06", "Y": "2006", "z": "-0700", "Z": "MST", "%": "%",
}

func formatDate(when time.Time, conversion string) string {
	if layout, ok := dateLayouts[conversion]; ok {
		return when.Format(layout)
	}
	sinceSunday := int(when.Weekday())
	sinceMonday := (sinceSunday + 6) % 7
	isoYear, isoWeek := when.ISOWeek()
	switch conversion {
	case "C":
		return fmt.Sprintf("%02d", when.Year()/100)
	case "g":
		return fmt.Sprintf("%02d", isoYear%100)
	case "G":
		return strconv.Itoa(isoYear)
	case "k":
		return fmt.Sprintf("%2d", when.Hour())
	case "l":
		return fmt.Sprintf("%2s", when.Format("3"))
	case "s":
		return strconv.FormatInt(when.Unix(), 10)
	case "u":
		return strconv.Itoa(sinceMonday + 1)
	case "U":
		return fmt.Sprintf("%02d", (when.YearDay()+6-sinceSunday)/7)
	case "V":
		return fmt.Sprintf("%02d", isoWeek)
	case "w":
		return strconv.Itoa(sinceSunday)
	case "W":
		return fmt.Sprintf("%02d", (when.YearDay()+6-sinceMonday)/7)
	}
	return "%" + conversion
}

// Now returns the time that os.time reads.
func (vm *VM) Now() time.Time { return vm.options.Now() }
