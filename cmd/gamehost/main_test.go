package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"gamehost": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits is exec with the exit code to expect: exits 2 gamehost --nonsense.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func TestAPanicShowsNoStackTrace(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	var stderr bytes.Buffer
	root := newRootCommand()
	root.SetErr(&stderr)
	root.AddCommand(&cobra.Command{Use: "fault", Run: func(*cobra.Command, []string) { panic("boom") }})
	if code := execute(root, []string{"fault"}); code != exitFailed {
		t.Errorf("exit code %d", code)
	}
	reports, _ := filepath.Glob(filepath.Join(temp, "*"))
	if len(reports) != 1 || !strings.Contains(stderr.String(), reports[0]) || strings.Contains(stderr.String(), "goroutine") {
		t.Fatalf("files %q, message:\n%s", reports, &stderr)
	}
	if report, _ := os.ReadFile(reports[0]); !bytes.Contains(report, []byte("main_test.go")) {
		t.Errorf("the report has no stack trace:\n%s", report)
	}
}
