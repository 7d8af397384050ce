package luajson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/outbound"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// Encode returns a value as JSON, with the keys of each object in order. An error says where in the value it is.
func Encode(L *lua.LState, value lua.LValue) (string, error) {
	text, err := (&encoder{L: L}).run(value)
	return text.String(), err
}

// EncodeWithSecrets is Encode for a request's body, where a Secret is written as a string.
func EncodeWithSecrets(L *lua.LState, value lua.LValue) (outbound.Text, error) {
	return (&encoder{L: L, takesSecrets: true}).run(value)
}

type encoder struct {
	L            *lua.LState
	takesSecrets bool
	// The text so far is done, which has doneBytes, and then buffer. Scalars writes to buffer.
	done      outbound.Text
	doneBytes int
	buffer    bytes.Buffer
	scalars   *json.Encoder
	// open has the tables that are being written, outermost first, and path their keys that lead to the current value.
	open []lua.LValue
	path []lua.LValue
}

func (e *encoder) run(value lua.LValue) (outbound.Text, error) {
	e.scalars = json.NewEncoder(&e.buffer)
	e.scalars.SetEscapeHTML(false)
	if err := e.value(value); err != nil {
		return nil, e.locate(err)
	}
	e.flush()
	machine.Of(e.L).VM.Allocate(e.doneBytes)
	return e.done, nil
}

func (e *encoder) flush() {
	e.doneBytes += e.buffer.Len()
	e.done = append(e.done, outbound.Part{Text: e.buffer.String()})
	e.buffer.Reset()
}

func (e *encoder) locate(err error) error {
	if len(e.path) == 0 {
		return err
	}
	var place strings.Builder
	for _, key := range e.path {
		if name, isName := key.(lua.LString); isName {
			fmt.Fprintf(&place, ".%.40s", string(name))
		} else {
			fmt.Fprintf(&place, "[%s]", machine.Describe(key))
		}
	}
	return fmt.Errorf("at %.200q: %w", strings.TrimPrefix(place.String(), "."), err)
}

var errTooLarge = fmt.Errorf("the JSON would be over the limit of %d MiB", MaxBytes>>20)

func (e *encoder) value(value lua.LValue) (err error) {
	lua51.Charge(e.L, instructionsPerValue)
	switch v := value.(type) {
	case *lua.LNilType:
		e.buffer.WriteString("null")
	case lua.LBool:
		err = e.scalar(bool(v))
	case lua.LNumber:
		err = e.number(float64(v))
	case lua.LString:
		err = e.text(string(v))
	case *lua.LTable:
		err = e.table(v)
	default:
		err = e.other(value)
	}
	if err == nil && e.doneBytes+e.buffer.Len() > MaxBytes {
		return errTooLarge
	}
	return err
}

func (e *encoder) scalar(value any) error {
	if err := e.scalars.Encode(value); err != nil {
		return err
	}
	e.buffer.Truncate(e.buffer.Len() - 1) // the Encoder ends each value with a line break
	return nil
}

func (e *encoder) text(text string) error {
	if len(text) > MaxBytes {
		return errTooLarge
	}
	lua51.Charge(e.L, len(text))
	return e.scalar(text)
}

func (e *encoder) number(n float64) error {
	switch {
	case math.IsNaN(n) || math.IsInf(n, 0):
		return errors.New("JSON has no NaN and no infinity (was something divided by zero?)")
	case math.Abs(n) > maxExact:
		// With an exponent nobody takes it for an exact integer, and Decode gives a number again.
		e.buffer.WriteString(strconv.FormatFloat(n, 'e', -1, 64))
		return nil
	}
	return e.scalar(n)
}

func (e *encoder) other(value lua.LValue) error {
	if value == Null {
		return e.value(lua.LNil)
	}
	if v, isVector := machine.AsVector(value); isVector {
		return e.object([]field{{"X", lua.LNumber(v.X)}, {"Y", lua.LNumber(v.Y)}, {"Z", lua.LNumber(v.Z)}})
	}
	if r, isRotator := machine.AsRotator(value); isRotator {
		return e.object([]field{{"Pitch", lua.LNumber(r.Pitch)}, {"Roll", lua.LNumber(r.Roll)}, {"Yaw", lua.LNumber(r.Yaw)}})
	}
	if lua51.AsCollection(value) != nil {
		return e.table(value)
	}
	if userdata, isUserdata := value.(*lua.LUserData); isUserdata {
		if secret, isSecret := userdata.Value.(interface{ Parts() outbound.Text }); isSecret {
			return e.secret(secret.Parts())
		}
	}
	return fmt.Errorf("JSON cannot hold %s", machine.Describe(value))
}

func (e *encoder) secret(parts outbound.Text) error {
	if !e.takesSecrets {
		return errors.New("a Secret cannot be read; give the table to Http.Request as its Json")
	}
	e.buffer.WriteByte('"')
	e.flush()
	for _, part := range parts {
		part.Escape = outbound.EscapeJSON
		e.done = append(e.done, part)
		e.doneBytes += len(part.Text) + len(part.Secret)
	}
	e.buffer.WriteByte('"')
	return nil
}

type field struct {
	name  string
	value lua.LValue
}

// table takes a plain table, or a declared List, Map or Struct.
func (e *encoder) table(table lua.LValue) error {
	if slices.Contains(e.open, table) {
		return errors.New("the table holds itself")
	}
	if len(e.open) == maxDepth {
		return fmt.Errorf("the table nests more than %d deep", maxDepth)
	}
	e.open = append(e.open, table)
	defer func() { e.open = e.open[:len(e.open)-1] }()

	var fields []field
	var items []lua.LValue
	for key, value := e.next(table, lua.LNil); key != lua.LNil; key, value = e.next(table, key) {
		if name, isName := key.(lua.LString); isName && items == nil {
			fields = append(fields, field{string(name), value})
		} else if key == lua.LNumber(len(items)+1) && fields == nil {
			items = append(items, value)
		} else {
			return fmt.Errorf("the key %s does not fit: a JSON table is either a list from 1 with no gap, or has only strings as keys", machine.Describe(key))
		}
	}
	if fields != nil || items == nil && e.isObject(table) {
		return e.object(fields)
	}
	return e.list(items)
}

func (e *encoder) next(table, key lua.LValue) (nextKey, value lua.LValue) {
	if collection := lua51.AsCollection(table); collection != nil {
		return collection.Next(e.L, key)
	}
	return lua51.Next(table.(*lua.LTable), key)
}

// isObject decides for an empty table.
func (e *encoder) isObject(table lua.LValue) bool {
	if plain, isPlain := table.(*lua.LTable); isPlain {
		return isMarkedAsObject(plain)
	}
	declared, _ := machine.Of(e.L).ToSchema(table) // a collection always converts
	return declared.Kind() != schema.KindList
}

func (e *encoder) list(items []lua.LValue) error {
	e.buffer.WriteByte('[')
	for i, item := range items {
		if i > 0 {
			e.buffer.WriteByte(',')
		}
		if err := e.valueAt(lua.LNumber(i+1), item); err != nil {
			return err
		}
	}
	e.buffer.WriteByte(']')
	return nil
}

func (e *encoder) object(fields []field) error {
	slices.SortFunc(fields, func(a, b field) int { return strings.Compare(a.name, b.name) })
	e.buffer.WriteByte('{')
	for i, f := range fields {
		if i > 0 {
			e.buffer.WriteByte(',')
		}
		if err := e.text(f.name); err != nil {
			return err
		}
		e.buffer.WriteByte(':')
		if err := e.valueAt(lua.LString(f.name), f.value); err != nil {
			return err
		}
	}
	e.buffer.WriteByte('}')
	return nil
}

// valueAt leaves the key on the path if there is an error.
func (e *encoder) valueAt(key, value lua.LValue) error {
	e.path = append(e.path, key)
	if err := e.value(value); err != nil {
		return err
	}
	e.path = e.path[:len(e.path)-1]
	return nil
}
