// Package pattern matches Lua's string patterns, reporting its work so that a slow match can be stopped.
package pattern

import "strings"

const (
	maxCaptures = 32
	maxDepth    = 2000
	// reportEvery is how many steps pass between two calls of Host.Work.
	reportEvery = 256
)

// Host is told of a matcher's work and of faults in its pattern. Either method may panic to stop the match.
type Host interface {
	Work(steps int)
	// Fail must not return.
	Fail(message string)
}

// Capture is a part of the subject, or only a position in it.
type Capture struct {
	Start, End int
	IsPosition bool
}

// NoMatch is returned in place of the end of a match.
const NoMatch = -1

const unclosed = -1

// Matcher matches one pattern, without a leading anchor, against one subject.
type Matcher struct {
	Host             Host
	Subject, Pattern string

	captures [maxCaptures]Capture
	count    int
	steps    int
}

// MatchAt returns where a match that begins at start ends, or NoMatch.
func (m *Matcher) MatchAt(start int) int {
	m.count = 0
	return m.match(start, 0, 0)
}

// Captures returns the number of captures in the last match.
func (m *Matcher) Captures() int { return m.count }

// Capture returns one of them, counted from 0.
func (m *Matcher) Capture(i int) Capture {
	if i >= m.count {
		m.Host.Fail("invalid capture index")
	}
	if m.captures[i].End == unclosed {
		m.Host.Fail("unfinished capture")
	}
	return m.captures[i]
}

func (m *Matcher) work(steps int) {
	if m.steps += steps; m.steps >= reportEvery {
		m.Host.Work(m.steps)
		m.steps = 0
	}
}

// at returns the pattern's byte at p, or 0 past its end.
func (m *Matcher) at(p int) byte {
	if p < len(m.Pattern) {
		return m.Pattern[p]
	}
	return 0
}

// match matches the pattern from p on against the subject from s on.
func (m *Matcher) match(s, p, depth int) int {
	if depth > maxDepth {
		m.Host.Fail("pattern too complex")
	}
	for m.work(1); s != NoMatch && p < len(m.Pattern); m.work(1) {
		switch c, next := m.Pattern[p], m.at(p+1); {
		case c == '(':
			return m.open(s, p+1, depth)
		case c == ')':
			return m.close(s, p+1, depth)
		case c == '$' && p+1 == len(m.Pattern):
			if s != len(m.Subject) {
				return NoMatch
			}
			p++
		case c == '%' && next == 'b':
			s, p = m.balanced(s, p+2), p+4
		case c == '%' && next == 'f':
			s, p = m.frontier(s, p+2)
		case c == '%' && isDigit(next):
			s, p = m.repeatCapture(s, int(next)-'1'), p+2
		default:
			end := m.itemEnd(p)
			switch item := m.Pattern[p:end]; m.at(end) {
			case '?':
				return m.longest(s, item, 0, 1, end+1, depth)
			case '*':
				return m.longest(s, item, 0, len(m.Subject), end+1, depth)
			case '+':
				return m.longest(s, item, 1, len(m.Subject), end+1, depth)
			case '-':
				return m.shortest(s, item, end+1, depth)
			default:
				if !m.accepts(item, s) {
					return NoMatch
				}
				s, p = s+1, end
			}
		}
	}
	return s
}

func (m *Matcher) longest(s int, item string, least, most, rest, depth int) int {
	n := 0
	for n < most && m.accepts(item, s+n) {
		n++
	}
	for ; n >= least; n-- {
		if end := m.match(s+n, rest, depth+1); end != NoMatch {
			return end
		}
	}
	return NoMatch
}

func (m *Matcher) shortest(s int, item string, rest, depth int) int {
	for ; ; s++ {
		if end := m.match(s, rest, depth+1); end != NoMatch || !m.accepts(item, s) {
			return end
		}
	}
}

func (m *Matcher) open(s, p, depth int) int {
	if m.count == maxCaptures {
		m.Host.Fail("too many captures")
	}
	m.captures[m.count] = Capture{Start: s, End: unclosed}
	if m.at(p) == ')' {
		m.captures[m.count] = Capture{Start: s, End: s, IsPosition: true}
		p++
	}
	m.count++
	end := m.match(s, p, depth+1)
	if end == NoMatch {
		m.count--
	}
	return end
}

func (m *Matcher) close(s, p, depth int) int {
	i := m.count - 1
	for i >= 0 && m.captures[i].End != unclosed {
		i--
	}
	if i < 0 {
		m.Host.Fail("invalid pattern capture")
	}
	m.captures[i].End = s
	end := m.match(s, p, depth+1)
	if end == NoMatch {
		m.captures[i].End = unclosed
	}
	return end
}

func (m *Matcher) repeatCapture(s, i int) int {
	if i < 0 || i >= m.count || m.captures[i].End == unclosed {
		m.Host.Fail("invalid capture index")
	}
	text := m.Subject[m.captures[i].Start:m.captures[i].End]
	m.work(len(text) / 32)
	if m.captures[i].IsPosition || !strings.HasPrefix(m.Subject[s:], text) {
		return NoMatch
	}
	return s + len(text)
}

func (m *Matcher) balanced(s, p int) int {
	if p+2 > len(m.Pattern) {
		m.Host.Fail("unbalanced pattern")
	}
	opener, closer := m.Pattern[p], m.Pattern[p+1]
	if s == len(m.Subject) || m.Subject[s] != opener {
		return NoMatch
	}
	for open := 1; s+1 < len(m.Subject); m.work(1) {
		switch s++; m.Subject[s] {
		case closer:
			if open--; open == 0 {
				return s + 1
			}
		case opener:
			open++
		}
	}
	return NoMatch
}

func (m *Matcher) frontier(s, p int) (subject, pattern int) {
	if m.at(p) != '[' {
		m.Host.Fail("missing '[' after '%f' in pattern")
	}
	end := m.itemEnd(p)
	var before, after byte
	if s > 0 {
		before = m.Subject[s-1]
	}
	if s < len(m.Subject) {
		after = m.Subject[s]
	}
	if set := m.Pattern[p:end]; inSet(set, before) || !inSet(set, after) {
		return NoMatch, end
	}
	return s, end
}

// itemEnd returns the end of the item for a single character that begins at p.
func (m *Matcher) itemEnd(p int) int {
	switch m.Pattern[p] {
	case '%':
		if p+1 == len(m.Pattern) {
			m.Host.Fail("malformed pattern (ends with '%')")
		}
		return p + 2
	case '[':
		first := p + 1
		if m.at(first) == '^' {
			first++
		}
		for i := first; i < len(m.Pattern); i++ {
			if m.Pattern[i] == '%' {
				i++
			} else if m.Pattern[i] == ']' && i > first {
				m.work((i - p) / 4)
				return i + 1
			}
		}
		m.Host.Fail("malformed pattern (missing ']')")
	}
	return p + 1
}

// accepts reports whether the subject has a byte at s and item matches it.
func (m *Matcher) accepts(item string, s int) bool {
	if s >= len(m.Subject) {
		return false
	}
	m.work(1 + len(item)/4)
	switch c := m.Subject[s]; item[0] {
	case '.':
		return true
	case '%':
		return inClass(item[1], c)
	case '[':
		return inSet(item, c)
	default:
		return item[0] == c
	}
}

// inSet takes a set with its brackets.
func inSet(set string, c byte) bool {
	members, negated := strings.CutPrefix(set[1:len(set)-1], "^")
	for i := 0; i < len(members); i++ {
		var found bool
		switch {
		case members[i] == '%':
			i++
			found = inClass(set[len(set)-1-len(members)+i], c) // after a range, that can be the closing bracket
		case i+2 < len(members) && members[i+1] == '-':
			found = members[i] <= c && c <= members[i+2]
			i += 2
		default:
			found = members[i] == c
		}
		if found {
			return !negated
		}
	}
	return negated
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// inClass matches c against "%" followed by class, in the C locale.
func inClass(class, c byte) bool {
	var found bool
	switch class | 0x20 {
	case 'a':
		found = isLetter(c)
	case 'c':
		found = c < ' ' || c == 0x7f
	case 'd':
		found = isDigit(c)
	case 'l':
		found = c >= 'a' && c <= 'z'
	case 'p':
		found = c > ' ' && c < 0x7f && !isLetter(c) && !isDigit(c)
	case 's':
		found = c == ' ' || c >= '\t' && c <= '\r'
	case 'u':
		found = c >= 'A' && c <= 'Z'
	case 'w':
		found = isLetter(c) || isDigit(c)
	case 'x':
		found = isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'f'
	case 'z':
		found = c == 0
	default:
		return class == c
	}
	return found == (class >= 'a')
}
