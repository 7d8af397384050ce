// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"strings"
)

// Longer names are not typing mistakes, and comparing them costs their length squared.
const maxNameLength = 128

// Nearest returns the candidate closest to name, or "" when none is close.
// Ties go to the first in alphabetical order, so the order of candidates does not matter.
func Nearest(name string, candidates []string) string {
	if len(name) > maxNameLength {
		return ""
	}
	typed := []rune(strings.ToLower(name))
	best, bestDistance := "", len(typed)/3+2
	for _, candidate := range candidates {
		if candidate == name || len(candidate) > maxNameLength {
			continue
		}
		d := distance(typed, []rune(strings.ToLower(candidate)))
		if d < len(typed) && (d < bestDistance || d == bestDistance && candidate < best) {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// Hint returns `; did you mean "X"?` to end an error message with, or "" when no candidate is close.
func Hint(name string, candidates []string) string {
	if nearest := Nearest(name, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}
