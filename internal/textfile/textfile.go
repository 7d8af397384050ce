// Package textfile reads text as editors save it, and names the characters that word processors slip in.
// It also writes the files that hold secrets.
package textfile

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file's text without its byte order mark, converting to UTF-8 if the mark says UTF-16.
// Line ends, and bytes that are not valid UTF-8, are left as they are.
func Decode(raw []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return string(text), err
}

// Lookalike describes the character at a byte offset and what to type instead, if it only looks like
// ASCII: a curly quote, a no-break space, a dash. It returns "" for any other character.
func Lookalike(text string, offset int) string {
	if offset < 0 || offset >= len(text) {
		return ""
	}
	r, _ := utf8.DecodeRuneInString(text[offset:])
	switch {
	case strings.ContainsRune("“”„‟", r):
		return fmt.Sprintf(`found a curly quote (%c); type a straight one (") instead`, r)
	case strings.ContainsRune("‘’‚‛", r):
		return fmt.Sprintf(`found a curly quote (%c); type a straight one (') instead`, r)
	case r == 0xA0, r == 0x2007, r == 0x202F:
		return fmt.Sprintf("found a no-break space (%U); type an ordinary space instead", r)
	case r == 0x3000, r >= 0x2000 && r <= 0x200A:
		return fmt.Sprintf("found a typographic space (%U); type an ordinary space instead", r)
	case r >= 0x200B && r <= 0x200F, r == 0x2060, r == 0xFEFF, r == 0xAD:
		return fmt.Sprintf("found an invisible character (%U); delete it", r)
	case r >= 0x2010 && r <= 0x2015, r == 0x2212:
		return fmt.Sprintf("found a typographic dash (%c); type a minus (-) instead", r)
	case r == '…':
		return "found an ellipsis (…); type three dots (...) instead"
	case r >= 0xFF01 && r <= 0xFF5E:
		return fmt.Sprintf("found a full-width character (%c); type %c instead", r, r-0xFF01+'!')
	}
	return ""
}

// LookalikeOnLine is Lookalike for the first such character of a line, counted from 1, that is outside
// straight quotes and before any # comment. It suits TOML, whose errors give no exact place.
func LookalikeOnLine(text string, line int) string {
	lines := strings.Split(text, "\n")
	if line < 1 || line > len(lines) {
		return ""
	}
	var quote rune
	inString, escaped := "", false
	for offset, r := range lines[line-1] {
		found := Lookalike(lines[line-1], offset)
		switch {
		case escaped:
			escaped = false
		case quote == 0 && found != "":
			return found
		case quote == 0 && r == '#':
			return ""
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 && r == quote:
			quote, inString = 0, ""
		case quote == '"' && r == '\\':
			escaped = true
		case found != "":
			inString = found // it may be what was meant to close the string
		}
	}
	return inString
}
