package scripting

import (
	"strings"
	"testing"

	"github.com/gamehost/gamehost/internal/gamefiles"
)

func TestPlainRequiresFromTheGameFolder(t *testing.T) {
	files, err := gamefiles.New(map[string][]byte{
		"scripts/lib/init.lua": []byte(`print("loading", ...); return {}`),
		"scripts/lib/part.lua": []byte(`return {}`),
		"scripts/broken.lua":   []byte("\nx = = 1"),
		"experiences/a.lua":    []byte(`print("escaped")`),
	})
	if err != nil {
		t.Fatal(err)
	}
	var output strings.Builder
	plain := NewPlain(PlainOptions{Modules: files, Output: &output})
	defer plain.Close()
	if err := plain.Run("main.lua", []byte(`print(require "lib" == require "lib" and require "lib/part" == require "lib.part", package.loaded.lib ~= nil, arg[1], ...)`), "x"); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"broken":           "scripts/broken.lua:2: unexpected symbol near '='",
		"missing":          "main.lua:1: ",
		"Broken":           "case",
		"../experiences/a": "main.lua:1: ",
	} {
		if err := plain.Run("main.lua", []byte(`require(...)`), name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	if got := output.String(); got != "loading\tlib\ntrue\ttrue\tx\tx\n" {
		t.Errorf("printed %q", got)
	}
}

func TestPlainEvalTellsIncompleteFromWrong(t *testing.T) {
	plain := NewPlain(PlainOptions{})
	defer plain.Close()
	for _, step := range [][2]string{
		{"hp = 10", ""}, {"hp / 3, nil", "3.3333333333333 nil"}, {"=hp", "10"}, {"#'abc'", "3"}, {"", ""},
		{"hp +", "incomplete"}, {"function f()", "incomplete"}, {"t = {", "incomplete"}, {"s = [[a", "incomplete"},
		{"if hp then\nreturn 1\nend", "1"},
		{"hp = = 1", "stdin:1: unexpected symbol near '='"},
		{"s = 'open", "stdin:1: unfinished string near ''open'"},
		{"missing.x", "stdin:1: attempt to index global 'missing' (a nil value)"},
	} {
		values, err := plain.Eval(step[0])
		got := strings.Join(values, " ")
		if IsIncomplete(err) {
			got = "incomplete"
		} else if err != nil {
			got = err.Error()
		}
		if got != step[1] {
			t.Errorf("%q: got %q, want %q", step[0], got, step[1])
		}
	}
}
