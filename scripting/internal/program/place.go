package program

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/internal/luatoken"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// Place is where something was written: a call, or an entry of a table that is written out in that call.
// The entry's line is looked for only when it is asked for. The zero Place is nowhere.
type Place struct {
	name string
	file *File
	line int
	keys []any
}

// PlaceAt returns the place of a call.
func PlaceAt(p *Program, path string, line int) Place {
	return Place{name: path, file: FileOf(p, path), line: line}
}

// In returns the place of an entry of the table here. A key is a name, or a position from 1.
func (p Place) In(keys ...any) Place {
	p.keys = slices.Concat(p.keys, keys)
	return p
}

// File returns the path of the file.
func (p Place) File() string { return p.name }

// Line returns the line of the entry, or of the nearest thing around it that is written out.
func (p Place) Line() int {
	if p.file == nil || len(p.keys) == 0 {
		return p.line
	}
	tokens := luatoken.Scan(p.file.Text(), p.line)
	for i, t := range tokens {
		if t.Line > p.line {
			break
		}
		if t.Text != "{" {
			continue
		}
		if line := follow(tokens[i:], p.keys); line != 0 {
			return line
		}
	}
	return p.line
}

// String returns "file:line".
func (p Place) String() string {
	if p.line == 0 {
		return p.name
	}
	return fmt.Sprintf("%s:%d", p.name, p.Line())
}

// Errorf returns an error at this place.
func (p Place) Errorf(format string, args ...any) error {
	return &lua51.Error{File: p.name, Line: p.Line(), Message: fmt.Sprintf(format, args...)}
}

// Wrap gives err this place, unless it is nil or has a place already.
func (p Place) Wrap(err error) error {
	if placed, ok := errors.AsType[*lua51.Error](err); err == nil || ok && placed.File != "" {
		return err
	}
	return p.Errorf("%s", err)
}

// follow returns the line of the deepest entry along keys in the table that tokens start with, or 0.
func follow(tokens []luatoken.Token, keys []any) (line int) {
	for _, key := range keys {
		entry := luatoken.Entry(tokens, key)
		if len(entry) == 0 {
			break
		}
		line = entry[0].Line
		inner := slices.IndexFunc(entry, func(t luatoken.Token) bool { return t.Text == "{" })
		if inner < 0 {
			break
		}
		tokens = entry[inner:]
	}
	return line
}
