package debugger

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/gamehost/gamehost/internal/debuggee"
	"github.com/gamehost/gamehost/scripting"
)

// plan says where machines stop. It never changes, so they read it without a lock; the session replaces it whole.
type plan struct {
	session                            *session
	files                              []fileBreakpoints
	stopsAtErrors, stopsAtCaughtErrors bool
}

// fileBreakpoints are those of one file, with the text in which they were set.
//
// A machine may run another text: a save that it has yet to load, old code in a waiting task, or a recording.
// There each breakpoint holds on the line that a comparison of the two texts leads to.
type fileBreakpoints struct {
	source debuggee.Source
	// reference is 0 if the text is the file's latest, and otherwise the protocol's number for it.
	reference   int
	breakpoints []breakpoint
}

type breakpoint struct {
	id, line              int
	condition, logMessage string
}

// in returns the breakpoints as they lie in another text of the file.
func (f fileBreakpoints) in(text string) []breakpoint {
	edits := lcs.DiffLines(trimmedLines(f.source.Text), trimmedLines(text))
	moved := slices.Clone(f.breakpoints)
	for i, b := range moved {
		moved[i].line = lineAfter(edits, b.line)
		if line, err := scripting.BreakLine(debuggee.Source{Name: f.source.Name, Text: text}, moved[i].line); err == nil {
			moved[i].line = line
		}
	}
	return moved
}

// trimmedLines leaves out what an editor changes by itself: indentation, and the kind of line end.
func trimmedLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// lineAfter returns where some edits leave a line. One that was rewritten keeps its place among the lines that
// replaced it, and one that was deleted gives way to the next.
func lineAfter(edits []lcs.Diff, line int) int {
	index, shift := line-1, 0
	for _, edit := range edits {
		if index < edit.Start {
			break
		}
		if index < edit.End {
			last := max(edit.ReplEnd-1, edit.ReplStart)
			return min(edit.ReplStart+index-edit.Start, last) + 1
		}
		shift = edit.ReplEnd - edit.End
	}
	return line + shift
}

// lineCache has a plan's breakpoints by line, for each text that one machine has run.
type lineCache struct {
	plan   *plan
	byName map[string][]placedBreakpoints
}

type placedBreakpoints struct {
	text   string
	byLine map[int][]breakpoint
}

func (c *lineCache) find(p *plan, source debuggee.Source, line int) []breakpoint {
	if c.plan != p {
		c.plan, c.byName = p, map[string][]placedBreakpoints{}
		for _, f := range p.files {
			c.byName[f.source.Name] = nil
		}
	}
	texts, hasBreakpoints := c.byName[source.Name]
	if !hasBreakpoints {
		return nil
	}
	for _, placed := range texts {
		if placed.text == source.Text { // this is quick for the same string, which it nearly always is
			return placed.byLine[line]
		}
	}
	placed := p.place(source)
	c.byName[source.Name] = append(texts, placed)
	return placed.byLine[line]
}

func (p *plan) place(source debuggee.Source) placedBreakpoints {
	placed := placedBreakpoints{source.Text, map[int][]breakpoint{}}
	for _, f := range p.files {
		if f.source.Name == source.Name {
			for _, b := range f.in(source.Text) {
				placed.byLine[b.line] = append(placed.byLine[b.line], b)
			}
		}
	}
	return placed
}
