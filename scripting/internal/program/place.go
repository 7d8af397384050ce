package program

import (
	"errors"
	"fmt"
	"slices"
	"strings"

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
	tokens := scanFrom(p.file.Text(), p.line)
	for i, t := range tokens {
		if t.line > p.line {
			break
		}
		if t.text != "{" {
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

type token struct {
	text string
	line int
}

// follow returns the line of the deepest entry along keys in the table that tokens start with, or 0.
func follow(tokens []token, keys []any) (line int) {
	for _, key := range keys {
		entry := findEntry(tokens, key)
		if len(entry) == 0 {
			break
		}
		line = entry[0].line
		inner := slices.IndexFunc(entry, func(t token) bool { return t.text == "{" })
		if inner < 0 {
			break
		}
		tokens = entry[inner:]
	}
	return line
}

func findEntry(table []token, key any) []token {
	depth, start, position := 0, 1, 0
	for i, t := range table {
		switch t.text {
		case "{", "(", "[", "function", "do", "if", "repeat":
			depth++
		case "}", ")", "]", "end", "until":
			depth--
		}
		if depth > 1 || depth == 1 && t.text != "," && t.text != ";" {
			continue
		}
		entry := table[min(start, i):i]
		start = i + 1
		switch {
		case len(entry) > 1 && entry[1].text == "=":
			if key == entry[0].text {
				return entry
			}
		case len(entry) > 0 && entry[0].text != "[":
			if position++; key == position {
				return entry
			}
		}
		if depth == 0 {
			break
		}
	}
	return nil
}

// scanFrom splits a source that compiles into words, strings and single signs, from a line on.
func scanFrom(text string, firstLine int) (tokens []token) {
	for line := 1; text != ""; {
		length := tokenLength(text)
		piece := text[:length]
		if line >= firstLine && piece[0] > ' ' && !strings.HasPrefix(piece, "--") {
			tokens = append(tokens, token{piece, line})
		}
		line, text = line+strings.Count(piece, "\n"), text[length:]
	}
	return tokens
}

func tokenLength(text string) int {
	n := 1
	switch first := text[0]; {
	case strings.HasPrefix(text, "--"):
		if long := longBracketLength(text[2:]); long > 0 {
			return 2 + long
		}
		for n < len(text) && text[n] != '\n' {
			n++
		}
	case first == '"' || first == '\'':
		for ; n < len(text) && text[n] != first; n++ {
			if text[n] == '\\' {
				n++
			}
		}
		n++
	case first == '[':
		n = max(n, longBracketLength(text))
	case strings.HasPrefix(text, "=="):
		n = 2
	case isWordByte(first):
		for n < len(text) && isWordByte(text[n]) {
			n++
		}
	}
	return min(n, len(text))
}

func longBracketLength(text string) int {
	rest, opens := strings.CutPrefix(text, "[")
	level := len(rest) - len(strings.TrimLeft(rest, "="))
	if !opens || !strings.HasPrefix(rest[level:], "[") {
		return 0
	}
	closing := "]" + rest[:level] + "]"
	return strings.Index(text, closing) + len(closing)
}

func isWordByte(b byte) bool {
	return b == '_' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}
