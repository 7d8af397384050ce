// Package tags holds hierarchical gameplay tags, such as "Status.Burning".
// A tag counts as each of the tags above it: "Status.Burning" is a "Status".
package tags

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// MaxLength bounds a tag, in bytes.
const MaxLength = 128

// Check reports why tag is not well formed.
func Check(tag string) error {
	if len(tag) > MaxLength {
		return fmt.Errorf("a tag may be %d bytes long, and %.20q... is longer", MaxLength, tag)
	}
	for part := range strings.SplitSeq(tag, ".") {
		if part == "" || strings.ContainsFunc(part, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
			return fmt.Errorf(`%q is not a tag: write names with dots between them and no spaces, as in "Status.Burning"`, tag)
		}
	}
	return nil
}

// Matches reports whether tag is query, or below it.
func Matches(tag, query string) bool {
	rest, found := strings.CutPrefix(tag, query)
	return found && (rest == "" || rest[0] == '.')
}

// Lineage yields tag and then each tag above it.
func Lineage(tag string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(tag) {
			dot := strings.LastIndexByte(tag, '.')
			if dot < 0 {
				return
			}
			tag = tag[:dot]
		}
	}
}

// Set counts tags, so that one that was added twice stays until it is removed twice. The zero Set is empty.
type Set struct {
	exact map[string]int
	// below counts each tag under every tag of its lineage.
	below map[string]int
}

// Add counts tag once more.
func (s *Set) Add(tag string) {
	if s.exact == nil {
		s.exact, s.below = map[string]int{}, map[string]int{}
	}
	s.exact[tag]++
	for above := range Lineage(tag) {
		s.below[above]++
	}
}

// Remove counts tag once less, if it is there.
func (s *Set) Remove(tag string) {
	if s.exact[tag] == 0 {
		return
	}
	decrement(s.exact, tag)
	for above := range Lineage(tag) {
		decrement(s.below, above)
	}
}

func decrement(counts map[string]int, tag string) {
	if counts[tag]--; counts[tag] == 0 {
		delete(counts, tag)
	}
}

// Count returns how many times query and the tags below it are held.
func (s *Set) Count(query string) int { return s.below[query] }

// Has reports whether query, or a tag below it, is held.
func (s *Set) Has(query string) bool { return s.below[query] > 0 }

// HasExact reports whether tag itself is held.
func (s *Set) HasExact(tag string) bool { return s.exact[tag] > 0 }

// HasAny reports whether Has holds for one of queries.
func (s *Set) HasAny(queries []string) bool { return slices.ContainsFunc(queries, s.Has) }

// HasAll reports whether Has holds for each of queries.
func (s *Set) HasAll(queries []string) bool {
	return !slices.ContainsFunc(queries, func(query string) bool { return !s.Has(query) })
}

// List returns the held tags in alphabetical order, each once.
func (s *Set) List() []string { return slices.Sorted(maps.Keys(s.exact)) }
