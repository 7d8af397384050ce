// Package luatoken finds things in Lua source without parsing it.
package luatoken

import "strings"

// Token is a word, a string with its quotes, or a sign.
type Token struct {
	Text string
	Line int
}

// Scan splits a source into words, strings and single signs, from a line on. It leaves out comments.
func Scan(text string, firstLine int) (tokens []Token) {
	for line := 1; text != ""; {
		length := tokenLength(text)
		piece := text[:length]
		if line >= firstLine && piece[0] > ' ' && !strings.HasPrefix(piece, "--") {
			tokens = append(tokens, Token{piece, line})
		}
		line, text = line+strings.Count(piece, "\n"), text[length:]
	}
	return tokens
}

func tokenLength(text string) int {
	n := 1
	switch first := text[0]; {
	case strings.HasPrefix(text, "--"):
		if long := longBracketLength(text[2:]); long > 0 {
			return 2 + long
		}
		for n < len(text) && text[n] != '\n' {
			n++
		}
	case first == '"' || first == '\'':
		for ; n < len(text) && text[n] != first; n++ {
			if text[n] == '\\' {
				n++
			}
		}
		n++
	case first == '[':
		n = max(n, longBracketLength(text))
	case strings.HasPrefix(text, "=="):
		n = 2
	case isWordByte(first):
		for n < len(text) && isWordByte(text[n]) {
			n++
		}
	}
	return min(n, len(text))
}

func longBracketLength(text string) int {
	rest, opens := strings.CutPrefix(text, "[")
	level := len(rest) - len(strings.TrimLeft(rest, "="))
	if !opens || !strings.HasPrefix(rest[level:], "[") {
		return 0
	}
	closing := "]" + rest[:level] + "]"
	return strings.Index(text, closing) + len(closing)
}

func isWordByte(b byte) bool {
	return b == '_' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

// Entry returns the tokens of one entry of the table that table starts with, or none.
// The key is a name, or a position from 1.
func Entry(table []Token, key any) []Token {
	depth, start, position := 0, 1, 0
	for i, t := range table {
		switch t.Text {
		case "{", "(", "[", "function", "do", "if", "repeat":
			depth++
		case "}", ")", "]", "end", "until":
			depth--
		}
		if depth > 1 || depth == 1 && t.Text != "," && t.Text != ";" {
			continue
		}
		entry := table[min(start, i):i]
		start = i + 1
		switch {
		case len(entry) > 1 && entry[1].Text == "=":
			if key == entry[0].Text {
				return entry
			}
		case len(entry) > 0 && entry[0].Text != "[":
			if position++; key == position {
				return entry
			}
		}
		if depth == 0 {
			break
		}
	}
	return nil
}
