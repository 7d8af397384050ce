package tests

import (
	"io"
	"path/filepath"
	"testing"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/scripting"
)

// TestSpecs runs the project's Lua specs as `gamehost test` does: those of the framework, and those of the samples.
func TestSpecs(t *testing.T) {
	for _, pattern := range []string{"specs/*_spec.lua", "specs/*/*_spec.lua", "../scripts/*/*_spec.lua"} {
		files, err := filepath.Glob(pattern)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			t.Run(filepath.Base(filepath.Dir(file))+"/"+filepath.Base(file), func(t *testing.T) {
				t.Parallel()
				runSpecs(t, file)
			})
		}
	}
}

func runSpecs(t *testing.T, path string) {
	t.Helper()
	results, err := host.RunSpecs(t.Context(), host.SpecRequest{Paths: []string{path}}, host.Options{Output: io.Discard})
	if err != nil || len(results) == 0 {
		t.Fatalf("%d tests ran: %v", len(results), err)
	}
	for _, result := range results {
		if result.Status != scripting.SpecPassed {
			t.Errorf("%s: %s\n%s", result.Name, result.Message, result.Traceback)
		}
	}
}
