package debugger

import (
	"strings"
	"testing"

	"github.com/gamehost/gamehost/internal/debuggee"
)

func TestABreakpointFollowsItsLineIntoAnotherText(t *testing.T) {
	file := fileBreakpoints{source: debuggee.Source{Name: "a.lua", Text: "A()\nB()\nHere()\nD()\n"}, breakpoints: []breakpoint{{line: 3}}}
	for text, want := range map[string]string{
		"A()\nB()\nHere()\nD()\n":                "Here()",
		"X()\nY()\nA()\nB()\nHere()\nD()\n":      "Here()",
		"Here()\nD()\nE()\n":                     "Here()",
		"A()\nB()\nHere(1)\nD()\n":               "Here(1)",
		"X()\nA()\nB(1)\nHere(1)\nD(1)\n":        "Here(1)",
		"A()\nB()\nD()\n":                        "D()",
		"A()\nB()\n-- Here()\n\nD()\n":           "D()",
		"X()\r\nA()\r\nB()\r\nHere()\r\nD()\r\n": "Here()",
	} {
		line := file.in(text)[0].line
		if got := strings.TrimSpace(strings.Split(text, "\n")[line-1]); got != want {
			t.Errorf("in %q it is on %q, want %q", text, got, want)
		}
	}
}
