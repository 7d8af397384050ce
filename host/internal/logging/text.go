package logging

import (
	"context"
	"io"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gamehost/gamehost/internal/gamelog"
	"github.com/gamehost/gamehost/internal/termtext"
)

const indent = "    "

// The parameters of ANSI's colour sequences.
const (
	faint  = "2"
	red    = "31"
	yellow = "33"
	cyan   = "36"
)

// textHandler writes a line for each record, with values of several lines indented below it:
//
//	12:00:01 ERROR script: hero.lua:12: no such thing object=Hero_1
//	    stack traceback:
type textHandler struct {
	mutex    *sync.Mutex
	out      io.Writer
	colour   bool
	category string
	group    string // with its final dot
	pairs    string
	blocks   string
}

func newTextHandler(w io.Writer, colour bool) *textHandler {
	return &textHandler{mutex: new(sync.Mutex), out: w, colour: colour}
}

func (h *textHandler) Enabled(context.Context, slog.Level) bool { return true }

func (h *textHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	next := *h
	for _, attr := range attrs {
		next.add(h.group, attr)
	}
	return &next
}

func (h *textHandler) WithGroup(name string) slog.Handler {
	next := *h
	next.group += name + "."
	return &next
}

func (h *textHandler) Handle(_ context.Context, record slog.Record) error {
	entry := *h
	for attr := range record.Attrs {
		entry.add(h.group, attr)
	}
	line := ""
	if !record.Time.IsZero() {
		line = h.paint(faint, record.Time.Format(time.TimeOnly)) + " "
	}
	line += h.levelLabel(record.Level)
	if entry.category != "" {
		line += h.paint(cyan, termtext.Line(entry.category)+":") + " "
	}
	first, rest, isLong := strings.Cut(termtext.Indent(record.Message, indent), "\n")
	line += first + entry.pairs
	if isLong {
		line += "\n" + rest
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	_, err := io.WriteString(h.out, line+entry.blocks+"\n")
	return err
}

func (h *textHandler) add(group string, attr slog.Attr) {
	value := attr.Value.Resolve()
	switch {
	case value.Kind() == slog.KindGroup && group == "" && attr.Key == gamelog.Fields: // a person needs no prefix
		for _, field := range value.Group() {
			h.addText(termtext.Line(field.Key), field.Value.String())
		}
	case value.Kind() == slog.KindGroup:
		if attr.Key != "" {
			group += attr.Key + "."
		}
		for _, member := range value.Group() {
			h.add(group, member)
		}
	case attr.Key == "":
	case group == "" && attr.Key == CategoryKey:
		h.category = value.String()
	default:
		h.addText(termtext.Line(group+attr.Key), value.String())
	}
}

func (h *textHandler) addText(key, text string) {
	switch {
	case key == "traceback" && text == "":
	case key == "traceback": // it has a heading of its own
		h.blocks += "\n" + indent + termtext.Indent(strings.ReplaceAll(text, "\t", "  "), indent)
	case strings.Contains(text, "\n"):
		h.blocks += "\n" + indent + h.paint(faint, key+":") + " " + termtext.Indent(text, indent+indent)
	case text == "" || strings.ContainsAny(text, " \t\"="):
		h.pairs += " " + h.paint(faint, key+"=") + strconv.Quote(text)
	default:
		h.pairs += " " + h.paint(faint, key+"=") + termtext.Escape(text)
	}
}

func (h *textHandler) levelLabel(level slog.Level) string {
	switch {
	case level >= slog.LevelError:
		return h.paint(red, "ERROR") + " "
	case level >= slog.LevelWarn:
		return h.paint(yellow, "WARN") + "  "
	case level >= slog.LevelInfo:
		return h.paint(faint, "INFO") + "  "
	}
	return h.paint(faint, "DEBUG") + " "
}

func (h *textHandler) paint(colour, text string) string {
	if !h.colour {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}
