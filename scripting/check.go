//go:build !js

package scripting

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/translation"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/scripting/internal/api"
	"github.com/gamehost/gamehost/scripting/internal/lint"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// Problem is a mistake in a game's files.
type Problem struct {
	// File is a path in the game folder, and Line is 0 for the file as a whole.
	File string `json:"file"`
	Line int    `json:"line"`
	// Warning marks what is probably a mistake, but would not stop the game.
	Warning bool   `json:"warning"`
	Message string `json:"message"`
}

// String returns "file:line: message".
func (p Problem) String() string {
	if p.Warning {
		p.Message = "warning: " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, max(p.Line, 1), p.Message)
}

var placedMessage = regexp.MustCompile(`(?s)^([^:\n]+\.\w+)(?::(\d+))?(?::\d+)?: (.*)`)

// ProblemOf takes the place from the start of an error's text. File stands in if it has none.
func ProblemOf(err error, file string) Problem { return parseProblem(err.Error(), file) }

func parseProblem(text, file string) Problem {
	p := Problem{File: file, Message: text}
	// The innermost place is where the mistake is; the others are what led to it.
	for {
		match := placedMessage.FindStringSubmatch(p.Message)
		if match == nil || match[2] == "" && p.Message != text {
			return p
		}
		p.File, p.Message = match[1], match[3]
		p.Line, _ = strconv.Atoi(match[2])
	}
}

// Inspection is a game whose files have all been loaded, with no world.
type Inspection struct {
	runtime  *Runtime
	director *experience.Director
	linter   *lint.Linter
	problems []Problem
	slips    []lint.Slip

	usedClasses []*engine.Class
}

// Inspect loads every experience, module and map of config's Program, as a server does and then as a client does.
// It makes engines of its own. Options are the host's, for experiences.
func Inspect(config Config, options map[string]any) *Inspection {
	files := config.Program.Files()
	server := newInspection(config, engine.DedicatedServer, options)
	server.checkModules(false)
	var sound []string
	for _, name := range files.Experiences() {
		if server.checkExperience(name) {
			sound = append(sound, name)
		}
	}
	server.usedClasses = slices.Clone(server.Classes())
	server.checkModules(true)
	server.checkFiles()
	server.linter = lint.New(server.runtime.machine, api.Game())
	server.checkAssets()
	server.checkTexts()

	config.Program = Compile(files.Public(), config.Limits)
	client := newInspection(config, engine.Client, nil)
	defer client.Close()
	for _, name := range sound {
		client.checkExperience(name)
	}
	for _, p := range client.problems {
		if !p.Warning {
			p.Message += " (on a client, which has no server/ module)"
			server.problems = append(server.problems, p)
		}
	}
	allLoaded := !slices.ContainsFunc(server.problems, func(p Problem) bool { return !p.Warning })
	if allLoaded {
		server.checkReplicatedClasses(client)
	}
	server.slips = server.linter.Slips(server.runtime.Source(), client.runtime.Source(), allLoaded)
	return server
}

func newInspection(config Config, mode engine.NetMode, options map[string]any) *Inspection {
	in := &Inspection{}
	warn := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.MessageKey {
			p := parseProblem(a.Value.String(), gamefiles.ConfigName)
			p.Warning = true
			in.problems = append(in.problems, p)
		}
		return a
	}
	log := slog.New(slog.NewTextHandler(io.Discard, &slog.HandlerOptions{Level: slog.LevelWarn, ReplaceAttr: warn})) //nolint:sloglint // ReplaceAttr is what collects the warnings
	config.Engine, config.Print = engine.New(engine.Config{NetMode: mode, Deterministic: true, Log: log}), func(string) {}
	config.Engine.Translations().Audit = &translation.Audit{}
	in.runtime = New(config)
	in.director = experience.NewDirector(config.Engine, experience.Config{Source: in.runtime.Source(), Options: options})
	return in
}

func (in *Inspection) note(file string, errs ...error) {
	for _, err := range errs {
		if err != nil {
			in.problems = append(in.problems, ProblemOf(err, file))
		}
	}
}

// checkModules loads either the modules of std as it is built in, or all the others.
func (in *Inspection) checkModules(standard bool) {
	p := in.runtime.Program()
	for _, name := range p.Files().Modules() {
		if file, _ := p.Files().ModulePath(name); program.FileOf(p, file).IsStandard == standard {
			in.note(file, in.director.CheckModule(name)...)
		}
	}
}

func (in *Inspection) checkExperience(name string) (sound bool) {
	file, _ := in.runtime.Program().Files().ExperiencePath(name)
	errs := in.director.CheckAll(name)
	in.note(file, errs...)
	return len(errs) == 0
}

// checkReplicatedClasses finds the classes that a client is sent and cannot load. No experience need name them
// to a client, as with the pawn of a GameMode under server/. The game still runs, so each gets a warning.
func (in *Inspection) checkReplicatedClasses(client *Inspection) {
	for _, class := range in.Classes() {
		if !class.Settings().Replicates {
			continue
		}
		if _, err := client.runtime.Class(class.ID()); err != nil {
			module, _, _ := strings.Cut(class.ID(), ":")
			file, _ := in.runtime.Program().Files().ModulePath(module)
			p := ProblemOf(err, file)
			p.Warning = true
			p.Message = fmt.Sprintf("class %s replicates, but a client, which has no server/ module, cannot load it: %s", class.Name(), p.Message)
			in.problems = append(in.problems, p)
		}
	}
}

// Classes returns the built-in classes and those that the game's files declare.
func (in *Inspection) Classes() []*engine.Class { return in.runtime.machine.Classes() }

// UsedClasses is Classes without those of the std modules that no experience or module of the game loads.
func (in *Inspection) UsedClasses() []*engine.Class { return in.usedClasses }

// checkFiles covers what nothing loads: specs, and maps that no experience names.
func (in *Inspection) checkFiles() {
	p := in.runtime.Program()
	for _, file := range p.Files().Paths() {
		switch strings.ToLower(path.Ext(file)) {
		case ".lua":
			in.note(file, p.Check(file))
		case ".tmx", ".tmj":
			_, err := program.MapsOf(p).Get("", file)
			in.note(file, err)
		}
	}
}

// checkAssets gives only warnings, since a placeholder stands in for a missing asset and the game goes on.
func (in *Inspection) checkAssets() {
	leftOut := in.runtime.Program().Files().AssetProblems()
	for file, problem := range leftOut {
		in.problems = append(in.problems, Problem{File: file, Warning: true, Message: "left out: " + problem})
	}
	for file, problem := range in.runtime.Program().Files().SheetProblems() {
		in.problems = append(in.problems, Problem{File: file, Warning: true, Message: problem})
	}
	for _, found := range in.linter.MissingAssets() {
		if leftOut[gamefiles.AssetPath(found.Name)] == "" {
			in.problems = append(in.problems, Problem{File: found.File, Line: found.Line, Warning: true, Message: found.Message})
		}
	}
}

// checkTexts compares the keys and the arguments in scripts and tables with the sheets of translations.
func (in *Inspection) checkTexts() {
	catalog, files := in.runtime.machine.Engine.Translations(), in.runtime.Program().Files()
	// Every key of a sheet that failed to load would be reported as unknown.
	if len(in.problems) > 0 && slices.ContainsFunc(files.TranslationSheets(), func(path string) bool { return !catalog.Audit.Has(path) }) {
		return
	}
	catalog.Audit.Uses = append(catalog.Audit.Uses, in.linter.TextUses()...)
	mistakes, warnings := catalog.Audit.Findings(catalog.Standard())
	in.note(gamefiles.ConfigName, mistakes...)
	for _, warning := range warnings {
		p := ProblemOf(warning, gamefiles.ConfigName)
		p.Warning = true
		in.problems = append(in.problems, p)
	}
}

// Problems returns what the load found, the undefined globals and unknown members in the source, and the slips, by place.
// The source of a file that is as in builtIn is not the game's to mend, and is left out.
func (in *Inspection) Problems(builtIn *gamefiles.Files) []Problem {
	problems := slices.Clone(in.problems)
	isBuiltIn := func(file string) bool {
		hash, _ := in.runtime.Program().Files().Hash(file)
		original, has := builtIn.Hash(file)
		return has && hash == original
	}
	for _, slip := range in.slips {
		if !isBuiltIn(slip.File) {
			problems = append(problems, Problem{File: slip.File, Line: slip.Line, Warning: !slip.Fails, Message: slip.Message})
		}
	}
	for _, found := range in.linter.Findings(specGlobals) {
		if isBuiltIn(found.File) {
			continue
		}
		// Where the load tripped over the same name, say it once.
		problems = slices.DeleteFunc(problems, func(p Problem) bool {
			return p.File == found.File && p.Line == found.Line && slices.Contains(in.problems, p) && strings.Contains(p.Message, found.Name)
		})
		problems = append(problems, Problem{File: found.File, Line: found.Line, Message: found.Message})
	}
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(problems)
}

// Close releases the Lua state.
func (in *Inspection) Close() { in.runtime.Close() }
