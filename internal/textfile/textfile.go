// Package textfile reads text as editors save it, and names the characters that word processors slip in.
// It also writes the files that hold secrets.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Decode returns a file's text without its byte order mark, converting UTF-16 to UTF-8.
// Line ends, and bytes that are not valid UTF-8, are left as they are.
func Decode(raw []byte) (string, error) {
	switch {
	case bytes.HasPrefix(raw, []byte("\xEF\xBB\xBF")):
		return string(raw[3:]), nil
	case bytes.HasPrefix(raw, []byte("\xFF\xFE\x00\x00")), bytes.HasPrefix(raw, []byte("\x00\x00\xFE\xFF")):
		return "", errors.New("the file is saved as UTF-32; save it as UTF-8")
	case bytes.HasPrefix(raw, []byte("\xFF\xFE")):
		return decodeUTF16(raw[2:], binary.LittleEndian)
	case bytes.HasPrefix(raw, []byte("\xFE\xFF")):
		return decodeUTF16(raw[2:], binary.BigEndian)
	}
	// Lua and TOML begin with an ASCII character, which in UTF-16 has a zero beside it.
	switch {
	case len(raw) >= 2 && raw[0] != 0 && raw[1] == 0:
		return decodeUTF16(raw, binary.LittleEndian)
	case len(raw) >= 2 && raw[0] == 0 && raw[1] != 0:
		return decodeUTF16(raw, binary.BigEndian)
	}
	return string(raw), nil
}

func decodeUTF16(raw []byte, order binary.ByteOrder) (string, error) {
	errDamaged := errors.New("the file looks like UTF-16 but is cut short or damaged; save it as UTF-8")
	if len(raw)%2 != 0 {
		return "", errDamaged
	}
	text := make([]byte, 0, len(raw)/2)
	for ; len(raw) > 0; raw = raw[2:] {
		r := rune(order.Uint16(raw))
		if utf16.IsSurrogate(r) {
			if raw = raw[2:]; len(raw) == 0 {
				return "", errDamaged
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(raw))); r == utf8.RuneError {
				return "", errDamaged
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return string(text), nil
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
