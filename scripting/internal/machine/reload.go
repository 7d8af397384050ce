package machine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/carry"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// Report says what a reload did.
type Report struct {
	// Err is why nothing changed, with the file and the line; nil if the reload succeeded.
	Err error
	// Generation is that of the code that runs now. It is 1 at the start, and each reload that succeeds adds one.
	Generation int
	// Changed has the paths of the files that were added, edited or deleted, and Rerun those of the modules that ran again.
	Changed, Rerun []string
	// Objects counts the live objects whose class was defined anew.
	Objects int
	// Notes are the caller's, on what else it changed.
	Notes    []string
	Warnings []string
	// StillOld has a line for each function that goes on running as it was before an edit.
	StillOld []string
}

// String gives the report as lines of text.
func (r Report) String() string {
	if r.Err != nil {
		return fmt.Sprintf("reload failed, so nothing changed and generation %d still runs:\n  %s",
			r.Generation, strings.ReplaceAll(r.Err.Error(), "\n", "\n  "))
	}
	lines := []string{fmt.Sprintf("generation %d runs; changed: %s", r.Generation, summary(r.Changed))}
	if others := slices.DeleteFunc(slices.Clone(r.Rerun), func(path string) bool { return slices.Contains(r.Changed, path) }); len(others) > 0 {
		lines = append(lines, "also ran again: "+summary(others))
	}
	lines = append(lines, r.Notes...)
	for _, warning := range r.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	for _, old := range r.StillOld {
		lines = append(lines, "still old: "+old)
	}
	return strings.Join(lines, "\n  ")
}

func summary(paths []string) string {
	const most = 8
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return cmp.Or(strings.Join(paths, ", "), "nothing")
}

// Generation returns 1, plus the count of reloads that succeeded.
func (m *Machine) Generation() int { return m.reloads + 1 }

// ReloadSteps are the caller's parts of a reload, in the order in which they run. Each may be nil.
type ReloadSteps struct {
	// Validate runs after the modules. It may load more, but must not touch the world. Its error undoes the reload.
	Validate func() error
	// Approve has the last word: it runs when nothing else can fail, and before any live object is touched.
	// Its error undoes the reload.
	Approve func() error
	// Apply runs when the live objects have followed their classes, and before their OnReload. It returns the report's Notes.
	Apply func() []string
}

// Reload moves the machine to new code, between two frames, or changes nothing.
func (m *Machine) Reload(next *program.Program, steps ReloadSteps) (report Report) {
	// The state that is being carried over is out of the game's reach for a moment.
	m.VM.WithoutClearing(func() { report = m.reload(next, steps) })
	return report
}

func (m *Machine) reload(next *program.Program, steps ReloadSteps) Report {
	report := Report{Generation: m.Generation(), Changed: gamefiles.Diff(m.program.Files(), next.Files())}
	if m.change != nil {
		report.Err = errors.New("a reload cannot start while a module is loading")
	} else {
		report.Err = checkCompiles(next, report.Changed)
	}
	if report.Err != nil {
		return report
	}
	stale := m.staleModules(next, report.Changed)
	assetProblems := next.Files().NewAssetProblems(m.program.Files())
	var removed []*class
	report.Err = m.attempt(func() (err error) {
		if err = m.rerun(next, stale); err == nil && steps.Validate != nil {
			err = steps.Validate()
		}
		if err == nil {
			removed, err = m.checkClasses(stale)
		}
		if err == nil && steps.Approve != nil {
			err = steps.Approve()
		}
		report.Warnings = m.change.warnings
		return err
	})
	clear(m.modules.replaced)
	if report.Err != nil {
		report.Warnings = nil
		return report
	}
	report.Warnings = append(report.Warnings, assetProblems...)
	migrated := m.commit(&report, stale, removed)
	if steps.Apply != nil {
		report.Notes = steps.Apply()
	}
	for _, o := range migrated {
		if !o.IsEnding() {
			o.Call("OnReload")
		}
	}
	return report
}

// checkCompiles leaves specs out: a match must not wait for a test to be finished.
func checkCompiles(next *program.Program, changed []string) error {
	var problems []error
	for _, path := range changed {
		if file := program.FileOf(next, path); file != nil && file.Err != nil && !gamefiles.IsSpec(path) {
			problems = append(problems, file.Err)
		}
	}
	return errors.Join(problems...)
}

// staleModules returns the modules that changed and all that need them, in the order in which they first ran.
func (m *Machine) staleModules(next *program.Program, changed []string) (stale []*module) {
	pending, neededBy := slices.Clone(changed), map[string][]string{}
	mayLeadElsewhere := slices.ContainsFunc(changed, func(path string) bool { return !m.program.Files().Has(path) })
	for _, mod := range m.modules.loaded {
		for path := range mod.needs {
			neededBy[path] = append(neededBy[path], mod.path)
		}
		for name, was := range mod.sought {
			if !mayLeadElsewhere {
				break
			}
			if is, _ := next.Files().ModulePath(name); is != was { // "" for a module that is missing
				pending = append(pending, mod.path)
			}
		}
	}
	seen := map[string]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		if path := pending[0]; !seen[path] {
			seen[path], pending = true, append(pending, neededBy[path]...)
			if mod := m.modules.loaded[path]; mod != nil {
				stale = append(stale, mod)
			}
		}
	}
	slices.SortFunc(stale, func(a, b *module) int { return a.order - b.order })
	return stale
}

func (m *Machine) rerun(next *program.Program, stale []*module) error {
	s := &m.modules
	before, paths, failed := m.program, s.paths, s.failed
	m.program, s.paths, s.failed = next, map[string]string{}, map[string]error{}
	m.change.onUndo(func() {
		m.program, s.paths, s.failed = before, paths, failed
		for _, mod := range stale {
			s.loaded[mod.path] = mod
		}
	})
	for _, mod := range slices.Backward(stale) {
		delete(s.loaded, mod.path)
		s.replaced[mod.path] = mod
		carry.NewRun(m.change.onUndo).Withdraw(mod.Start)
	}
	m.change.onUndo(m.offerNewerGlobals())
	for _, mod := range stale {
		// A server script runs again only if a class still names it.
		if next.Files().Has(mod.path) && !mod.isServerScript {
			if _, err := m.load(mod.path); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkClasses finds the classes that are no longer declared, and asks whether the live objects can follow the rest.
func (m *Machine) checkClasses(stale []*module) (removed []*class, err error) {
	hadClasses := false
	for _, mod := range stale {
		for _, c := range mod.classes {
			if hadClasses = true; c.module == mod {
				removed = append(removed, c)
			} else if err := m.inheritAnew(c); err != nil {
				return nil, err
			}
		}
	}
	if !hadClasses {
		return nil, nil
	}
	err = m.Engine.CheckMigration(isAmong(removed))
	if refusal, ok := errors.AsType[*engine.MigrationError](err); ok {
		c := m.classOf(refusal.Class)
		return nil, c.place.Errorf("%s; destroy its instances first, or restart the game", err)
	}
	return removed, err
}

func isAmong(classes []*class) func(*engine.Class) bool {
	return func(of *engine.Class) bool {
		return slices.ContainsFunc(classes, func(c *class) bool { return c.Class == of })
	}
}

// redeclared returns the class that a declaration defines anew, or nil if it makes another. Instances cannot follow
// a change of the built-in base, and a client cannot refuse an edit, so there the old class counts as removed.
func (m *Machine) redeclared(author *module, spec engine.ClassSpec) *class {
	c := author.previous.class(spec.Name)
	if c != nil && m.Engine.NetMode() == engine.Client && !c.KeepsBaseUnder(spec.Parent) {
		return nil
	}
	return c
}

// inheritAnew redefines the subclasses whose modules did not run again, since they got their parent without requiring it.
func (m *Machine) inheritAnew(parent *class) error {
	for _, c := range m.modules.subclasses[parent.Class] {
		if c.inherited == parent.Layout() || m.modules.loaded[c.module.path] != c.module {
			continue
		}
		if _, err := m.define(c, c.definition); err != nil {
			return c.place.Wrap(err)
		}
		if err := m.inheritAnew(c); err != nil {
			return err
		}
	}
	return nil
}

// commit returns the objects whose classes were defined anew.
func (m *Machine) commit(report *Report, stale []*module, removed []*class) []*engine.Object {
	m.reloads++
	m.stopped = nil
	m.Engine.ForgetFaults()
	report.Generation = m.Generation()
	if len(stale) == 0 {
		return nil
	}
	for _, mod := range stale {
		if m.modules.loaded[mod.path] != nil {
			report.Rerun = append(report.Rerun, mod.path)
		}
	}
	slices.Sort(report.Rerun)
	stillOld, warnings := m.upgradeFunctions(stale)
	report.StillOld = slices.Sorted(maps.Keys(stillOld))

	migration := m.Engine.Migrate()
	if len(removed) > 0 {
		m.Engine.EndLeftovers(isAmong(removed))
	}
	for _, c := range removed {
		c.MarkRemoved()
		c.setDefinition(definition{removed: true})
		delete(m.classes, c.Class)
	}
	report.Objects = len(migration.Objects)
	report.Warnings = slices.Concat(report.Warnings, migration.Warnings, slices.Sorted(maps.Keys(warnings)))
	return migration.Objects
}
