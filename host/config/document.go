package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/gamehost/gamehost/internal/textfile"
)

const (
	maxFileSize = 256 << 10
	// The parser's time and memory grow with the square of how deep tables nest. These bound the depth.
	maxDotsOnLine = 500
	maxBraces     = 2000
)

// document is a TOML file that can tell on which line a key stands.
type document struct {
	name   string // as messages show it
	text   string
	values map[string]any
	lines  map[string]int // by location, made when first asked
}

// location is the way to a value: {"net", "timeout"}, or {"playlist", "0", "name"}.
type location []string

func (l location) with(names ...string) location { return slices.Concat(l, names) }
func (l location) id() string                    { return strings.Join(l, "\x00") }

// keyName leaves out which playlist it is.
func (l location) keyName() string {
	if l[0] == "playlist" && len(l) > 1 {
		l = l[:1].with(l[2:]...)
	}
	return toml.Key(l).String()
}

func readDocument(path string) (*document, error) {
	d := &document{name: shortPath(path)}
	raw, err := readBounded(path)
	if err == nil {
		d.text, err = textfile.Decode(raw)
	}
	if err != nil {
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err
		}
		return nil, fmt.Errorf("%s: %w", d.name, err)
	}
	d.text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(d.text)
	if err := d.checkLines(); err != nil {
		return nil, err
	}
	if _, err := toml.Decode(d.text, &d.values); err != nil {
		return nil, d.explain(err)
	}
	return d, nil
}

func readBounded(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(raw) > maxFileSize {
		return nil, fmt.Errorf("the file is larger than the limit of %s", sizeText(maxFileSize))
	}
	return raw, err
}

// shortPath names a file under the working folder from there.
func shortPath(path string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

func (d *document) checkLines() error {
	braces := 0
	for i, line := range strings.Split(d.text, "\n") {
		braces += strings.Count(line, "{")
		switch {
		case !utf8.ValidString(line):
			return fmt.Errorf("%s: this line is not UTF-8; save the file as UTF-8", d.place(i+1))
		case strings.Count(line, ".") > maxDotsOnLine:
			return fmt.Errorf("%s: this line has more than the limit of %d dots", d.place(i+1), maxDotsOnLine)
		case braces > maxBraces:
			return fmt.Errorf("%s: the file has more than the limit of %d { } tables", d.place(i+1), maxBraces)
		}
	}
	return nil
}

func (d *document) place(line int) string {
	if line == 0 {
		return d.name
	}
	return d.name + ":" + strconv.Itoa(line)
}

func (d *document) explain(err error) error {
	failure, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return fmt.Errorf("%s: %w", d.name, err)
	}
	// The parser's own line is one too far when it stops at a line's end.
	line := 1 + strings.Count(d.text[:min(max(failure.Position.Start, 0), len(d.text))], "\n")
	message := textfile.LookalikeOnLine(d.text, line)
	if message == "" {
		message = failure.Message + syntaxHint(strings.Split(d.text, "\n")[line-1], failure.Message)
	}
	return fmt.Errorf("%s: %s", d.place(line), message)
}

func syntaxHint(line, message string) string {
	line, _, _ = strings.Cut(strings.TrimSpace(line), " #")
	name, value, isPair := strings.Cut(line, "=")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	switch {
	case strings.Contains(message, "already"):
		return ""
	case strings.HasPrefix(line, "--") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, ";"):
		return "; a comment begins with #"
	case strings.Contains(value, `\`) && strings.HasPrefix(value, `"`):
		return `; write a path with / or put it in single quotes, as in 'C:\keys\server.key'`
	case strings.HasSuffix(value, ",") || strings.HasSuffix(value, ";"):
		return "; a line ends with its value, with no comma or semicolon"
	case strings.EqualFold(value, "true") || strings.EqualFold(value, "false"):
		return "; true and false are in lower case"
	case isPair && value != "" && !strings.ContainsAny(value, `"'[{`) && !strings.ContainsAny(name, " {"):
		return fmt.Sprintf("; if it is text, put it in quotes: %.80s = %.80q", name, value)
	case !isPair && !strings.ContainsAny(line[:min(1, len(line))], `["']{}`):
		return "; write a setting as key = value"
	}
	return ""
}

// lineOf returns the line of the statement that holds a value, or 0 if that is not known.
func (d *document) lineOf(at location) int {
	if d.lines == nil {
		d.indexLines()
	}
	for ; len(at) > 0; at = at[:len(at)-1] {
		if line, ok := d.lines[at.id()]; ok {
			return line
		}
	}
	return 0
}

// indexLines parses each statement by itself, since the parser keeps its positions private.
func (d *document) indexLines() {
	const maxStatementLines = 200
	d.lines = map[string]int{}
	lines := strings.Split(d.text, "\n")
	var table location
	playlists := 0
	for start, end := 0, 1; end <= len(lines) && end-start <= maxStatementLines; end++ {
		statement := strings.TrimSpace(strings.Join(lines[start:end], "\n"))
		meta, err := toml.Decode(statement, new(map[string]any))
		if err != nil {
			continue
		}
		keys := meta.Keys()
		if strings.HasPrefix(statement, "[") {
			table, keys = location(keys[0]), []toml.Key{nil}
			if table.id() == "playlist" && strings.HasPrefix(statement, "[[") {
				playlists++
			}
			if table[0] == "playlist" {
				table = location{"playlist", strconv.Itoa(playlists - 1)}.with(table[1:]...)
			}
		}
		for _, key := range keys {
			d.note(table.with(key...), start+1)
		}
		start = end
	}
}

// note records where a key, and each table on the way to it, first appears.
func (d *document) note(at location, line int) {
	const deepestAsked = 4 // playlist, its index, options, a name
	for at = at[:min(len(at), deepestAsked)]; len(at) > 0 && d.lines[at.id()] == 0; at = at[:len(at)-1] {
		d.lines[at.id()] = line
	}
}
