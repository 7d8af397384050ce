package syntax

import (
	"fmt"
	"strings"

	"github.com/gamehost/gamehost/internal/textfile"
	"github.com/gamehost/gamehost/scripting/internal/lua51/number"
)

// The kind of a keyword or an operator is its spelling. These are the others.
const (
	kindName   = "<name>"
	kindNumber = "<number>"
	kindString = "<string>"
	kindEOF    = "<eof>"
)

type token struct {
	kind       string
	text       string // of a name, or a string's value
	number     float64
	start, end int
	line       int // on which it ends
}

type lexer struct {
	source string
	offset int
	line   int
}

func isKeyword(word string) bool {
	switch word {
	case "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in",
		"local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while":
		return true
	}
	return false
}

func isDigit(c byte) bool    { return c >= '0' && c <= '9' }
func isNamePart(c byte) bool { return c == '_' || isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' }
func isNewline(c byte) bool  { return c == '\n' || c == '\r' }

// peek returns the byte n ahead, or 0 past the end.
func (l *lexer) peek(n int) byte {
	if l.offset+n < len(l.source) {
		return l.source[l.offset+n]
	}
	return 0
}

func (l *lexer) atEnd() bool { return l.offset >= len(l.source) }

func (l *lexer) fail(format string, args ...any) {
	panic(&Error{Line: l.line, Message: fmt.Sprintf(format, args...)})
}

func (l *lexer) scan() token {
	l.skipSpace()
	t := token{start: l.offset}
	switch c := l.peek(0); {
	case l.atEnd():
		t.kind = kindEOF
	case isDigit(c), c == '.' && isDigit(l.peek(1)):
		t.kind, t.number = kindNumber, l.scanNumber()
	case isNamePart(c):
		for isNamePart(l.peek(0)) {
			l.offset++
		}
		if t.kind, t.text = kindName, l.source[t.start:l.offset]; isKeyword(t.text) {
			t.kind = t.text
		}
	case c == '"', c == '\'':
		t.kind, t.text = kindString, l.scanQuoted()
	case l.longBracketLevel() >= 0:
		t.kind, t.text = kindString, l.scanLong("string")
	case c == '[' && l.peek(1) == '=':
		l.fail("invalid long string delimiter near '[='")
	default:
		t.kind = l.scanOperator()
	}
	t.end, t.line = l.offset, l.line
	return t
}

func (l *lexer) skipSpace() {
	for {
		switch c := l.peek(0); {
		case isNewline(c):
			l.skipNewline()
		case c == ' ', c == '\t', c == '\v', c == '\f':
			l.offset++
		case c == '-' && l.peek(1) == '-':
			if l.offset += 2; l.longBracketLevel() >= 0 {
				l.scanLong("comment")
				continue
			}
			for !l.atEnd() && !isNewline(l.peek(0)) {
				l.offset++
			}
		default:
			return
		}
	}
}

// skipNewline passes LF, CR, CRLF or LFCR.
func (l *lexer) skipNewline() {
	if isNewline(l.peek(1)) && l.peek(1) != l.peek(0) {
		l.offset++
	}
	l.offset++
	l.line++
}

func (l *lexer) scanOperator() string {
	rest := l.source[l.offset:]
	var length int
	switch c := rest[0]; {
	case strings.HasPrefix(rest, "..."):
		length = 3
	case strings.IndexByte("=~<>", c) >= 0 && l.peek(1) == '=':
		length = 2
	case strings.IndexByte("=^%#(){}[];,", c) >= 0:
		length = 1
	default:
		for _, foreign := range foreignOperators {
			if foreign.text[0] == c && strings.HasPrefix(rest, foreign.text) {
				l.fail("%s", foreign.advice)
			}
		}
		if strings.IndexByte("+-*/<>:.", c) < 0 {
			l.fail("%s", describeStray(l.source, l.offset))
		}
		if length = 1; strings.HasPrefix(rest, "..") {
			length = 2
		}
	}
	l.offset += length
	return rest[:length]
}

func (l *lexer) scanNumber() float64 {
	start := l.offset
	for isDigit(l.peek(0)) || l.peek(0) == '.' {
		l.offset++
	}
	if l.peek(0)|0x20 == 'e' && (l.peek(1) == '+' || l.peek(1) == '-') {
		l.offset += 2
	}
	for isNamePart(l.peek(0)) {
		l.offset++
	}
	n, ok := number.Parse(l.source[start:l.offset])
	if !ok {
		l.fail("malformed number near '%s'", excerpt(l.source[start:l.offset]))
	}
	return n
}

func (l *lexer) scanQuoted() string {
	start, quote := l.offset, l.peek(0)
	var text []byte
	for l.offset++; l.peek(0) != quote; {
		switch c := l.peek(0); {
		case l.atEnd(), isNewline(c):
			l.failUnfinished(l.source[start:l.offset])
		case c == '\\':
			text = append(text, l.scanEscape())
		default:
			text = append(text, c)
			l.offset++
		}
	}
	l.offset++
	return string(text)
}

func (l *lexer) failUnfinished(text string) {
	if offset := strings.IndexAny(text, "“”‘’"); offset >= 0 {
		l.fail("unfinished string: %s", textfile.Lookalike(text, offset))
	}
	l.fail("unfinished string near '%s'", excerpt(text))
}

func (l *lexer) scanEscape() byte {
	l.offset++
	c := l.peek(0)
	switch {
	case l.atEnd():
		panic(&Error{Line: l.line, Message: "unfinished string near '<eof>'", Incomplete: true})
	case isNewline(c):
		l.skipNewline()
		return '\n'
	case isDigit(c):
		value := 0
		for digits := 0; digits < 3 && isDigit(l.peek(0)); digits++ {
			value = value*10 + int(l.peek(0)-'0')
			l.offset++
		}
		if value > 255 {
			l.fail(`escape sequence too large near '\%d'`, value)
		}
		return byte(value)
	}
	l.offset++
	if i := strings.IndexByte("abfnrtv", c); i >= 0 {
		return "\a\b\f\n\r\t\v"[i]
	}
	return c
}

// longBracketLevel counts the equals signs of an opening long bracket, or returns -1 if there is none.
func (l *lexer) longBracketLevel() int {
	if l.peek(0) != '[' {
		return -1
	}
	level := 0
	for l.peek(level+1) == '=' {
		level++
	}
	if l.peek(level+1) != '[' {
		return -1
	}
	return level
}

func (l *lexer) scanLong(what string) string {
	closer := "]" + strings.Repeat("=", l.longBracketLevel()) + "]"
	l.offset += len(closer)
	length := strings.Index(l.source[l.offset:], closer)
	if length < 0 {
		panic(&Error{Line: l.line, Message: "unfinished long " + what + " near '<eof>'", Incomplete: true})
	}
	end, text := l.offset+length, make([]byte, 0, length)
	if isNewline(l.peek(0)) {
		l.skipNewline()
	}
	for l.offset < end {
		if c := l.peek(0); isNewline(c) {
			l.skipNewline()
			text = append(text, '\n')
		} else {
			l.offset++
			text = append(text, c)
		}
	}
	l.offset += len(closer)
	return string(text)
}
