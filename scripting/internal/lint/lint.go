// Package lint reads a game's source beside the classes that its modules have declared. It finds
// the mistakes that would otherwise show only when their line runs, and describes the classes to an editor.
//
// It reports a name only when nothing in the game could supply it, so it misses some mistakes by design.
package lint

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/translation"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51/syntax"
	"github.com/gamehost/gamehost/scripting/internal/machine"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// Finding is a name that means nothing where it is used.
type Finding struct {
	File          string
	Line          int
	Name, Message string
}

// Linter holds what the source of a whole game says.
type Linter struct {
	m       *machine.Machine
	classes []*engine.Class
	// entries holds the API's members by owner, and its global functions under "".
	entries    map[string]map[string]*bind.Entry
	roles      map[string]bind.SectionRole
	files      []*source
	globals    map[string]bool // assigned anywhere
	fields     map[string]bool // assigned anywhere, to something that is no object
	excused    map[string]bool // may be a member of any object
	called     map[string]bool // called anywhere, as a method or a field
	components []addedComponent
}

// addedComponent is one that an action or a call gives to actors of a class. Either class may be unknown.
type addedComponent struct {
	to, class *engine.Class
	name      string
}

type source struct {
	*program.File
	tree  *syntax.Function
	lines []string
	// reassigned locals have no known shape; probed holds the globals, and the ".fields", that the file asks about.
	reassigned map[*syntax.Variable]bool
	probed     map[string]bool
	localNames []string
	inputUses  []inputUse
	textUses   []translation.Use
	assetUses  map[assetUse]bool
}

// New reads every Lua file that compiles. The machine should have tried to load them all.
func New(m *machine.Machine, api *bind.API) *Linter {
	s := &Linter{
		m: m, classes: m.Classes(), entries: map[string]map[string]*bind.Entry{}, roles: map[string]bind.SectionRole{},
		globals: map[string]bool{}, fields: map[string]bool{}, excused: map[string]bool{}, called: map[string]bool{},
	}
	s.index(api)
	for _, path := range m.Program().Files().Paths() {
		file := program.FileOf(m.Program(), path)
		if file == nil {
			continue
		}
		if m.Result(path) == nil && !gamefiles.IsSpec(path) {
			maps.Copy(s.excused, definedWords(file.Text())) // it failed to load, and might have declared any of them
		}
		if tree, err := syntax.Parse(file.Text()); file.Err == nil && err == nil {
			s.files = append(s.files, &source{
				File: file, tree: tree, lines: strings.Split(file.Text(), "\n"),
				reassigned: map[*syntax.Variable]bool{}, probed: map[string]bool{}, assetUses: map[assetUse]bool{},
			})
		}
	}
	// This reading gathers what the files define. Its findings come too early to be trusted.
	s.Findings(nil)
	return s
}

func (s *Linter) index(api *bind.API) {
	for _, topic := range api.Topics {
		for _, section := range topic.Sections {
			name := section.Name
			if section.Role == bind.Globals {
				name = ""
			}
			if s.entries[name] == nil {
				s.entries[name], s.roles[name] = map[string]*bind.Entry{}, section.Role
			}
			for _, entry := range section.Entries {
				if s.entries[name][entry.Name] == nil || entry.Role != bind.HookEntry {
					s.entries[name][entry.Name] = entry
				}
			}
		}
	}
}

var definedWord = regexp.MustCompile(`(\w+)\s*=[^=]|function\s+[\w.]*?:?(\w+)\s*\(|["'](\w+)["']`)

// definedWords returns the names that a text might define, without parsing it.
func definedWords(text string) map[string]bool {
	words := map[string]bool{}
	for _, match := range definedWord.FindAllStringSubmatch(text, -1) {
		words[match[1]+match[2]+match[3]] = true
	}
	return words
}

// Findings returns the mistakes in all files. Specs may use specGlobals too.
func (s *Linter) Findings(specGlobals []string) (findings []Finding) {
	for _, file := range s.files {
		r := &reader{Linter: s, source: file, shapes: map[*syntax.Variable]shape{}, known: s.m.VM.GlobalNames()}
		if r.isSpec = gamefiles.IsSpec(file.Path); r.isSpec {
			// A spec may hold the sources of a game as strings.
			r.known, r.inStrings = slices.Concat(r.known, specGlobals), definedWords(file.Text())
		}
		file.inputUses, file.textUses = nil, nil
		r.block(file.tree.Body)
		if r.isSpec {
			file.inputUses = nil // it may bring actions of its own
		}
		findings = append(findings, r.findings...)
	}
	return findings
}

// reader goes through one file.
type reader struct {
	*Linter
	*source
	isSpec    bool
	known     []string
	inStrings map[string]bool
	shapes    map[*syntax.Variable]shape
	findings  []Finding
	// line is where the latest statement began.
	line int
	// depth counts the functions around that statement.
	depth int
}

func (r *reader) report(line int, name, format string, args ...any) {
	if !r.inStrings[name] && !r.silences(line) {
		r.findings = append(r.findings, Finding{r.Path, line, name, fmt.Sprintf(format, args...)})
	}
}

// silences reports whether a comment asks that nothing be said about a line.
func (s *source) silences(line int) bool {
	says := func(line int, directive string) bool {
		return line >= 1 && line <= len(s.lines) && strings.Contains(s.lines[line-1], "---@diagnostic "+directive)
	}
	return says(line, "disable-line") || says(line-1, "disable-next-line")
}
