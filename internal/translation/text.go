// Package translation shows a game's text in each player's language.
//
// A text is an ordinary string that holds a key and its arguments between control characters. So it can be stored,
// replicated and joined to other strings, and it becomes words only on the machine that shows it:
//
//	start key { separator name "=" string | separator name "#" number } end
//
// A string may hold texts of its own. docs/protocol-game.md has the same for clients in other languages.
package translation

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	start     = "\x02"
	separator = "\x1f"
	end       = "\x03"
)

// Argument is a value for a {Name} in a translation. A number is written as Lua writes it.
type Argument struct {
	Name, Value string
	IsNumber    bool
}

// CheckKey says why a string cannot be a key, or returns nil.
func CheckKey(key string) error {
	if key == "" || strings.ContainsFunc(key, unicode.IsControl) {
		return fmt.Errorf("expected the key of a translation, on one line, got %.60q", key)
	}
	return nil
}

func isName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

var markers = strings.NewReplacer(start, "", separator, "", end, "")

// Text returns the string that stands for a key with arguments.
func Text(key string, arguments ...Argument) (string, error) {
	if strings.Contains(key, start) {
		return "", errors.New("expected a key, but this is a text already; use it as it is")
	}
	if err := CheckKey(key); err != nil {
		return "", err
	}
	// Equal texts are equal strings, however their arguments were ordered.
	slices.SortFunc(arguments, func(a, b Argument) int { return strings.Compare(a.Name, b.Name) })
	var text strings.Builder
	text.WriteString(start + key)
	for _, argument := range arguments {
		if !isName(argument.Name) {
			return "", fmt.Errorf("an argument's name has only letters, digits and _, unlike %.40q", argument.Name)
		}
		sign := "="
		if argument.IsNumber {
			sign = "#"
		}
		// Stray markers in a value would otherwise end the text, or add arguments to it.
		value := argument.Value
		if !isOneField(value) {
			value = markers.Replace(value)
		}
		text.WriteString(separator + argument.Name + sign + value)
	}
	return text.String() + end, nil
}

func isOneField(value string) bool {
	fields, rest, closed := splitText(value + end)
	return closed && rest == "" && len(fields) == 1
}

// splitText takes what follows a start, and returns the key and the arguments, and what follows their end.
func splitText(s string) (fields []string, rest string, closed bool) {
	depth, from := 0, 0
	for i := range len(s) {
		switch c := s[i : i+1]; {
		case c == start:
			depth++
		case c == end && depth > 0:
			depth--
		case c == end:
			return append(fields, s[from:i]), s[i+1:], true
		case c == separator && depth == 0:
			fields = append(fields, s[from:i])
			from = i + 1
		}
	}
	return nil, "", false
}

// BareKey returns the key of a string that is one text with no arguments.
func BareKey(text string) (key string, ok bool) {
	key = strings.TrimSuffix(strings.TrimPrefix(text, start), end)
	return key, start+key+end == text && CheckKey(key) == nil
}

// HasText reports whether a string may hold a text.
func HasText(s string) bool { return strings.Contains(s, start) }

// A string may come from a client, and a translation may repeat an argument, so the result must be bounded.
const (
	maxDepth = 8
	// maxGrowth is how many bytes longer than a string its translation may be.
	maxGrowth = 64 << 10
)

// replaceTexts returns s with words for each text in it. One that has lost its end is left as it is.
func replaceTexts(s string, depth int, words func(key string, arguments []Argument) string) string {
	var result strings.Builder
	for limit := len(s) + maxGrowth; result.Len() <= limit; {
		before, inner, found := strings.Cut(s, start)
		fields, rest, closed := splitText(inner)
		if !found || !closed || depth == maxDepth {
			return result.String() + s
		}
		var arguments []Argument
		for _, field := range fields[1:] {
			if at := strings.IndexAny(field, "=#"); at >= 0 {
				arguments = append(arguments, Argument{field[:at], replaceTexts(field[at+1:], depth+1, words), field[at] == '#'})
			}
		}
		result.WriteString(before)
		result.WriteString(words(fields[0], arguments))
		s = rest
	}
	return result.String()
}
