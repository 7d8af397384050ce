package apidoc

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/scripting/internal/api"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

var update = flag.Bool("update", false, "write the generated files")

const root = "../../../"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files := Generate(api.Game())
	onDisk, err := filepath.Glob(root + "scripting/stubs/*.lua")
	check(t, err)
	for _, path := range onDisk {
		switch _, wanted := files["scripting/stubs/"+filepath.Base(path)]; {
		case !wanted && *update:
			check(t, os.Remove(path))
		case !wanted:
			t.Errorf("%s belongs to no topic; run: go generate ./scripting/stubs", path)
		}
	}
	for path, want := range files {
		if *update {
			check(t, os.WriteFile(root+path, []byte(want), 0o644))
		}
		// A checkout on Windows may have changed the line ends.
		if got, _ := os.ReadFile(root + path); strings.ReplaceAll(string(got), "\r\n", "\n") != want {
			t.Errorf("%s is stale; run: go generate ./scripting/stubs", path)
		}
	}
}

func TestEveryBindingIsDocumentedAndItsExampleCompiles(t *testing.T) {
	for _, topic := range api.Game().Topics {
		for _, section := range topic.Sections {
			for _, entry := range section.Entries {
				if entry.Doc == "" {
					t.Errorf("%s.%s has no documentation", section.Name, entry.Name)
				}
				if _, err := lua51.Compile(entry.Name, []byte(entry.Sample), lua51.Limits{}); err != nil {
					t.Errorf("the example of %s.%s: %v", section.Name, entry.Name, err)
				}
			}
		}
	}
}

func TestTheLanguageServerAcceptsTheStubsAndFindsMistakes(t *testing.T) {
	program, err := exec.LookPath("lua-language-server")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("lua-language-server is not installed")
	}
	check(t, err)
	workspace, logs := t.TempDir(), t.TempDir()
	check(t, os.CopyFS(workspace, os.DirFS("testdata")))
	for path, content := range Generate(api.Game()) {
		if strings.HasSuffix(path, ".lua") {
			check(t, os.WriteFile(filepath.Join(workspace, "stub_"+filepath.Base(path)), []byte(content), 0o644))
		}
	}
	// It exits with 1, since it finds the mistakes.
	output, _ := exec.Command(program, "--check="+workspace, "--checklevel=Warning", "--configpath="+filepath.Join(workspace, "luarc.json"),
		"--logpath="+logs, "--metapath="+filepath.Join(logs, "meta")).CombinedOutput()
	report := string(output)
	for _, line := range []string{"mistakes.lua:1:", "mistakes.lua:2:", "mistakes.lua:3:", "mistakes.lua:4:"} {
		if !strings.Contains(report, line) {
			t.Errorf("it found nothing at %s", line)
		}
	}
	if t.Failed() || strings.Contains(report, "hero.lua:") || strings.Contains(report, "stub_") {
		t.Error(report)
	}
}
