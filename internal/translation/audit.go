package translation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/internal/suggest"
)

// Audit compares the sheets that a game declares with the keys that it uses.
type Audit struct {
	Uses []Use

	sheets []*Sheet
	paths  []string
}

// Add notes a sheet, by where the snapshot has it.
func (a *Audit) Add(path string, s *Sheet) {
	if !a.Has(path) {
		a.sheets, a.paths = append(a.sheets, s), append(a.paths, path)
	}
}

// Has reports whether Add was given the path.
func (a *Audit) Has(path string) bool { return slices.Contains(a.paths, path) }

// Use is a key that is written out in a script or in a table.
type Use struct {
	Key string
	// Arguments are the names that are given. They count only if KnowsArguments.
	Arguments      []string
	KnowsArguments bool
	// Wrap gives an error the place of the use.
	Wrap func(error) error
}

// Findings returns what shows a player a bare key or a bare {Name}, and warnings of what only looks wrong.
func (a *Audit) Findings(standard *Sheet) (mistakes, warnings []error) {
	c := checker{Catalog: Catalog{Standard: func() *Sheet { return standard }}, given: map[string][]string{}}
	for _, s := range a.sheets {
		c.Add(s)
	}
	for _, use := range a.Uses {
		c.given[use.Key] = append(c.given[use.Key], use.Arguments...)
	}
	for _, use := range a.Uses {
		c.checkUse(use)
	}
	for _, s := range c.sheets {
		for i := range s.Languages {
			c.checkColumn(s, i)
		}
		c.checkStandardKeys(s)
	}
	return c.mistakes, c.warnings
}

type checker struct {
	Catalog
	// given holds, by key, the arguments that any script gives.
	given              map[string][]string
	mistakes, warnings []error
	hints              int
}

// maxHints bounds the time for a table whose keys are all wrong, since each hint reads every key.
const maxHints = 50

func (c *checker) hint(key string, sheets ...*Sheet) string {
	c.hints++
	if c.hints > maxHints {
		return ""
	}
	var keys []string
	for _, s := range sheets {
		keys = slices.AppendSeq(keys, maps.Keys(s.rows))
	}
	return suggest.Hint(key, keys)
}

// original returns the words that the others are translations of: std's, or those in the game's first language.
func (c *checker) original(key string) Pattern {
	if standard := c.Standard(); standard != nil && standard.find(key, "en") != nil {
		return standard.find(key, "en")
	}
	pattern, _ := c.find(key, c.LanguageFor(""))
	return pattern
}

func (c *checker) checkUse(use Use) {
	original := c.original(use.Key)
	if original == nil {
		hint := c.hint(use.Key, c.all()...)
		if len(c.sheets) == 0 && hint == "" {
			hint = `; add a sheet with Action.AddTranslations{ File = "text.csv" }`
		}
		c.mistakes = append(c.mistakes, use.Wrap(fmt.Errorf("no sheet of translations has words for the key %.60q%s", use.Key, hint)))
		return
	}
	if !use.KnowsArguments {
		return
	}
	for _, name := range original.arguments() {
		if !slices.Contains(use.Arguments, name) {
			c.mistakes = append(c.mistakes, use.Wrap(fmt.Errorf("the text %.60q needs the argument %s, which is not given", use.Key, name)))
		}
	}
	var used []string
	for _, s := range c.all() {
		for _, pattern := range s.rows[use.Key].patterns {
			used = append(used, pattern.arguments()...)
		}
	}
	for _, name := range use.Arguments {
		if !slices.Contains(used, name) {
			c.warnings = append(c.warnings, use.Wrap(fmt.Errorf("the text %.60q has no {%s} in any language%s", use.Key, name, suggest.Hint(name, used))))
		}
	}
}

// keysInOrder returns the sheet's keys from the top down.
func (s *Sheet) keysInOrder() []string {
	return slices.SortedFunc(maps.Keys(s.rows), func(a, b string) int { return s.rows[a].Number - s.rows[b].Number })
}

func (c *checker) checkColumn(s *Sheet, i int) {
	lang, forms := s.Languages[i], formsOfWholeNumbers(s.Languages[i])
	var missing []string
	for _, key := range s.keysInOrder() {
		row := s.rows[key]
		if row.patterns[i] == nil {
			// pt-BR needs only what differs from pt, and en nothing for a key of std.
			if _, found := c.find(key, lang); found != "" && found != lang && !strings.HasPrefix(lang, found+"-") {
				missing = append(missing, key)
			}
			continue
		}
		wrap := func(format string, args ...any) error {
			return s.cells.Wrap(row.Row, s.columns[i], fmt.Errorf(format, args...))
		}
		c.checkArguments(key, row.patterns[i], wrap)
		if form := missingForm(row.patterns[i], forms); form != "" {
			c.warnings = append(c.warnings, wrap("a plural lacks the case %s {…}, which %s uses for %d", form, lang, forms[form]))
		}
	}
	if len(missing) > 0 {
		c.warnings = append(c.warnings, s.cells.Wrap(s.rows[missing[0]].Row, s.columns[i],
			fmt.Errorf("%.60q is not translated, so it shows in another language (untranslated in this column: %d)", missing[0], len(missing))))
	}
}

func (c *checker) checkArguments(key string, pattern Pattern, wrap func(format string, args ...any) error) {
	original, own := c.original(key).arguments(), pattern.arguments()
	for _, name := range own {
		// A language may need more than the original does, such as the gender of a noun.
		if !slices.Contains(original, name) && !slices.Contains(c.given[key], name) {
			c.mistakes = append(c.mistakes, wrap("the text has no argument {%s}%s", name, suggest.Hint(name, original)))
			return
		}
	}
	for _, name := range original {
		if !slices.Contains(own, name) {
			c.warnings = append(c.warnings, wrap("{%s} is left out", name))
		}
	}
}

// missingForm returns a plural form that a language uses, and that the pattern has no case for, or "".
func missingForm(pattern Pattern, forms map[string]int) (missing string) {
	pattern.walk(func(part Part) {
		for form, n := range forms {
			lacks := part.Kind == pluralKind && part.Cases[form] == nil && part.Cases[fmt.Sprintf("=%d", n)] == nil
			if lacks && (missing == "" || form < missing) {
				missing = form
			}
		}
	})
	return missing
}

// checkStandardKeys finds a row that was meant to translate a word of std or of the page, and has a slip in its key.
func (c *checker) checkStandardKeys(s *Sheet) {
	if c.Standard() == nil {
		return
	}
	for _, key := range s.keysInOrder() {
		_, isUsed := c.given[key]
		if (strings.HasPrefix(key, "std.") || strings.HasPrefix(key, pagePrefix)) && !isUsed && c.Standard().find(key, "en") == nil {
			hint := c.hint(key, c.Standard())
			c.warnings = append(c.warnings, s.cells.Wrap(s.rows[key].Row, keyColumn(s.cells.Header), fmt.Errorf("gamehost has no text %.60q%s", key, hint)))
		}
	}
}
