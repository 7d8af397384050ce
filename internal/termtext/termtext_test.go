package termtext

import "testing"

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"영웅 👩\u200d🚀\ta\nb \ufffd": "영웅 👩\u200d🚀\ta\nb \ufffd",
		"\x1b[2Jhi\a":              `\x1b[2Jhi\x07`,
		"a\rb\r\nc":                `a\x0db` + "\nc",
		"\u009b1m\x9b\x7f":         `\u009b1m\x9b\x7f`,
		"a\u202eb\u2028":           `a\u202eb\u2028`,
	} {
		if got := Escape(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestLinesCannotBeForged(t *testing.T) {
	if got := Line("a\nb"); got != `a\nb` {
		t.Errorf("Line gave %q", got)
	}
	if got := Indent("a\nb\n", "  "); got != "a\n  b" {
		t.Errorf("Indent gave %q", got)
	}
}
