package machine

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

const (
	maxFormatDepth  = 6
	maxFormatString = 200
	// lineWidth is the length past which a table is written with one entry on each line.
	lineWidth = 90
)

// Format says how much of a value Text writes.
type Format struct {
	// Entries bounds those of all the tables together.
	Entries int
	// Wraps lets a long table take several lines.
	Wraps bool
}

// Text writes a value for a person: a table with its contents, as in `{ 1, 2, Name = "Ann" }`, and a string as it is.
// It runs no script and changes nothing, so a replay is the same whether or not it is called.
func (f Format) Text(value lua.LValue) string {
	if text, isString := value.(lua.LString); isString {
		return string(text)
	}
	return (&formatter{Format: f}).text(value)
}

// Fields returns the lower-case fields that scripts have given an object, each as its name and its Text, by name.
func (f Format) Fields(o *engine.Object) (fields [][2]string) {
	if h, known := o.Script.(*object); known {
		for _, name := range slices.Sorted(maps.Keys(h.fields)) {
			fields = append(fields, [2]string{name, (&formatter{Format: f}).text(h.fields[name])})
		}
	}
	return fields
}

// formatter takes a lua.LValue or a schema.Value. It reads a declared collection directly,
// since reading one as a script does would make handles.
type formatter struct {
	Format
	// open holds the tables that are being written, outermost first.
	open []any
}

func (f *formatter) text(value any) string {
	switch v := value.(type) {
	case lua.LString:
		return strconv.Quote(termtext.Shorten(string(v), maxFormatString))
	case *lua.LTable:
		return f.table(v, tableEntries(v))
	case *lua.LFunction:
		if v.IsG {
			return "function"
		}
		return "function at " + v.Proto.SourceName + ":" + strconv.Itoa(v.Proto.LineDefined)
	case *lua.LUserData:
		return f.userdata(v)
	case schema.Value:
		if c := v.Collection(); c != nil {
			return f.table(c, collectionEntries(c))
		}
		if v.Kind() == schema.KindString {
			return f.text(lua.LString(v.Text()))
		}
		return v.String()
	}
	return Describe(value.(lua.LValue))
}

func (f *formatter) userdata(value *lua.LUserData) string {
	if c, isCollection := lua51.AsCollection(value).(*collection); isCollection {
		return f.text(c.Value())
	}
	if vector, isVector := AsVector(value); isVector {
		return schema.Vector(vector).String()
	}
	if rotator, isRotator := AsRotator(value); isRotator {
		return schema.Rotator(rotator).String()
	}
	if IsDestroyed(value) {
		return Describe(value) + " (destroyed)"
	}
	return Describe(value)
}

var identifier = regexp.MustCompile(`^"[A-Za-z_]\w*"$`)

func (f *formatter) table(identity any, entries iter.Seq2[any, any]) string {
	if slices.Contains(f.open, identity) {
		return "<cycle>"
	}
	f.open = append(f.open, identity)
	defer func() { f.open = f.open[:len(f.open)-1] }()
	var parts []string
	for key, value := range entries {
		if f.Entries == 0 || len(f.open) > maxFormatDepth {
			parts = append(parts, "…")
			break
		}
		f.Entries--
		switch name, text := f.text(key), f.text(value); {
		case name == strconv.Itoa(len(parts)+1):
			parts = append(parts, text)
		case identifier.MatchString(name):
			parts = append(parts, strings.Trim(name, `"`)+" = "+text)
		default:
			parts = append(parts, "["+name+"] = "+text)
		}
	}
	if len(parts) == 0 {
		return "{}"
	}
	if line := "{ " + strings.Join(parts, ", ") + " }"; !f.Wraps || len(line) <= lineWidth {
		return line
	}
	return "{\n  " + strings.ReplaceAll(strings.Join(parts, ",\n"), "\n", "\n  ") + ",\n}"
}

func tableEntries(t *lua.LTable) iter.Seq2[any, any] {
	return func(yield func(any, any) bool) {
		key, value := lua51.Next(t, lua.LNil)
		for key != lua.LNil && yield(key, value) {
			key, value = lua51.Next(t, key)
		}
	}
}

func collectionEntries(c *schema.Collection) iter.Seq2[any, any] {
	return func(yield func(any, any) bool) {
		for i := range c.Len() {
			if !yield(c.KeyAt(i), c.At(i)) {
				return
			}
		}
	}
}
