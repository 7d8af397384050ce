// Package termtext makes users' text harmless to a terminal.
package termtext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape spells out whatever could move the cursor, change the terminal or reorder a line:
// control characters, direction overrides and invalid UTF-8. Line ends and tabs stay.
func Escape(text string) string {
	var escaped strings.Builder
	done := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if invalid := r == utf8.RuneError && size == 1; invalid || isHarmful(r) {
			escaped.WriteString(text[done:i])
			done = i + size
			switch {
			case strings.HasPrefix(text[i:], "\r\n"):
			case size == 1:
				fmt.Fprintf(&escaped, `\x%02x`, text[i])
			default:
				fmt.Fprintf(&escaped, `\u%04x`, r)
			}
		}
		i += size
	}
	if done == 0 {
		return text
	}
	return escaped.String() + text[done:]
}

// Line is Escape for text that must stay on one line.
func Line(text string) string { return strings.ReplaceAll(Escape(text), "\n", `\n`) }

// Indent is Escape with a prefix on every line after the first, so that none can pass for a new message.
func Indent(text, prefix string) string {
	return strings.ReplaceAll(strings.TrimRight(Escape(text), "\n"), "\n", "\n"+prefix)
}

// Shorten cuts text that has more than limit characters, and marks the cut.
func Shorten(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	return fmt.Sprintf("%.*s...", limit, text)
}

func isHarmful(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
