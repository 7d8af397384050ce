package tests

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// TestAnEditorDebugsMatchesSpecsAndReplays runs testdata/debugger. STOP_SECONDS=60 lengthens its long stop.
func TestAnEditorDebugsMatchesSpecsAndReplays(t *testing.T) {
	t.Parallel()
	needNode(t)
	home, _ := os.UserHomeDir()
	modules := filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "gamehost-ci", "dap", "node_modules")
	if _, err := os.Stat(filepath.Join(modules, "@vscode", "debugadapter-testsupport")); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("@vscode/debugadapter-testsupport is not where .ci/run installs it")
	}
	gamehost, err := binary()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "node", "--test-reporter=spec", "testdata/debugger/debugger.test.js")
	cmd.Env = append(os.Environ(), "NODE_PATH="+modules, "GAMEHOST="+gamehost, fmt.Sprint("PATIENCE_MILLISECONDS=", patience.Milliseconds()))
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
