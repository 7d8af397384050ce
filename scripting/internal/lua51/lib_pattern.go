package lua51

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/pattern"
)

// patternHost is a VM as the matcher sees it.
type patternHost VM

func (h *patternHost) Work(steps int)      { (*VM)(h).charge(steps) }
func (h *patternHost) Fail(message string) { fail(h.running.state, "%s", message) }

// search is a pattern being tried along a subject.
type search struct {
	pattern.Matcher
	anchored   bool
	start, end int // of the last match
}

func (s *search) begin(L *lua.LState, mayAnchor bool) {
	s.Host, s.Subject, s.Pattern = (*patternHost)(Of(L)), checkString(L, 1), checkString(L, 2)
	if mayAnchor {
		s.Pattern, s.anchored = strings.CutPrefix(s.Pattern, "^")
	}
}

// find looks for the first match at or after from.
func (s *search) find(from int) bool {
	for s.start = from; s.start <= len(s.Subject); s.start++ {
		if s.end = s.MatchAt(s.start); s.end != pattern.NoMatch || s.anchored {
			return s.end != pattern.NoMatch
		}
	}
	return false
}

// after returns where to look for the next match.
func (s *search) after() int { return max(s.end, s.start+1) }

// capture returns a capture, counted from 0. A pattern without any captures the whole match.
func (s *search) capture(i int) lua.LValue {
	if i == 0 && s.Captures() == 0 {
		return substring(s.Subject, s.start, s.end)
	}
	c := s.Capture(i)
	if c.IsPosition {
		return lua.LNumber(c.Start + 1)
	}
	return substring(s.Subject, c.Start, c.End)
}

func (s *search) pushCaptures(L *lua.LState, atLeast int) int {
	n := max(s.Captures(), atLeast)
	for i := range n {
		L.Push(s.capture(i))
	}
	return n
}

func startArgument(L *lua.LState, subject string) int {
	return min(max(fromEnd(optInt(L, 3, 1), subject)-1, 0), len(subject))
}

func stringFind(L *lua.LState) int {
	subject, sought := checkString(L, 1), checkString(L, 2)
	from := startArgument(L, subject)
	if L.ToBool(4) || !strings.ContainsAny(sought, "^$*+?.([%-") {
		at := strings.Index(subject[from:], sought)
		if at < 0 {
			Of(L).chargeBytes(len(subject) - from + len(sought))
			return push(L, lua.LNil)
		}
		Of(L).chargeBytes(at + len(sought))
		return pushNumber(L, from+at+1) + pushNumber(L, from+at+len(sought))
	}
	var s search
	if s.begin(L, true); !s.find(from) {
		return push(L, lua.LNil)
	}
	return pushNumber(L, s.start+1) + pushNumber(L, s.end) + s.pushCaptures(L, 0)
}

func stringMatch(L *lua.LState) int {
	var s search
	if s.begin(L, true); !s.find(startArgument(L, s.Subject)) {
		return push(L, lua.LNil)
	}
	return s.pushCaptures(L, 1)
}

func stringGMatch(L *lua.LState) int {
	var s search
	s.begin(L, false)
	from := 0
	return push(L, L.NewFunction(func(L *lua.LState) int {
		if !s.find(from) {
			return 0
		}
		from = s.after()
		return s.pushCaptures(L, 1)
	}))
}

func stringGSub(L *lua.LState) int {
	var s search
	s.begin(L, true)
	replacement, limit := L.Get(3), optInt(L, 4, len(s.Subject)+1)
	template, isTemplate := asString(replacement)
	if !isTemplate && replacement.Type() != lua.LTFunction && TypeName(replacement) != "table" {
		argError(L, 3, "string/function/table expected")
	}
	if s.anchored {
		limit = min(limit, 1)
	}
	result, copied, count := builder{vm: Of(L)}, 0, 0
	for from := 0; count < limit && s.find(from); from = s.after() {
		if result.add(s.Subject[copied:s.start]); isTemplate {
			s.expand(&result, template)
		} else {
			result.add(s.lookUp(L, replacement))
		}
		copied = s.end
		count++
	}
	result.add(s.Subject[copied:])
	return push(L, result.value()) + pushNumber(L, count)
}

func (s *search) expand(result *builder, template string) {
	for {
		literal, rest, found := strings.Cut(template, "%")
		if result.add(literal); !found {
			return
		}
		switch {
		case rest == "":
			result.add("\x00") // as PUC Lua 5.1 does
			return
		case rest[0] == '0':
			result.add(s.Subject[s.start:s.end])
		case rest[0] >= '1' && rest[0] <= '9':
			text, _ := asString(s.capture(int(rest[0] - '1')))
			result.add(text)
		default:
			result.add(rest[:1])
		}
		template = rest[1:]
	}
}

// lookUp asks a function or a table what replaces the match.
func (s *search) lookUp(L *lua.LState, replacement lua.LValue) string {
	var value lua.LValue
	if replacement.Type() == lua.LTFunction {
		L.Push(replacement)
		L.Call(s.pushCaptures(L, 1), 1)
		value = pop(L)
	} else {
		value = L.GetTable(replacement, s.capture(0))
	}
	if lua.LVIsFalse(value) {
		return s.Subject[s.start:s.end]
	}
	text, ok := asString(value)
	if !ok {
		fail(L, "invalid replacement value (a %s)", TypeName(value))
	}
	return text
}
