package wasm

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Progress is told how much of a build is done, from 0 to 1.
type Progress func(done float64)

const withoutGo = "Or run `gamehost export DIR` on a machine that has Go, and set web.client to a copy of that folder."

// smallerBindings turns off inlining in the declarations of the Lua API. Most of that code runs once, and
// inlining it adds about 200 KB to the download.
const smallerBindings = "-gcflags=github.com/gamehost/gamehost/scripting/internal/api=-l"

// compiler runs the go command in one folder.
type compiler struct {
	dir string
	env []string
}

// Compile builds a program's own client: a main package, named as for `go build` in the working directory.
func Compile(ctx context.Context, pkg string, progress Progress) (*Client, error) {
	return compiler{}.compile(ctx, pkg, progress)
}

// compileEmbedded builds the stock client, in an empty folder.
func compileEmbedded(ctx context.Context, dir string, progress Progress) (*Client, error) {
	if err := writeSource(dir); err != nil {
		return nil, err
	}
	// The user's workspace and flags, such as -mod=vendor, are meant for other code.
	return compiler{dir, []string{"GOWORK=off", "GOFLAGS=-mod=readonly", "GO111MODULE=on"}}.compile(ctx, mainPackage, progress)
}

func (c compiler) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = c.dir
	cmd.Env = append(append(cmd.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0"), c.env...)
	// An interrupt lets go stop its compilers. Where there is no such signal, it is killed after the delay.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 2 * time.Second
	return cmd
}

func (c compiler) output(ctx context.Context, args ...string) (string, error) {
	output, err := c.command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = goFailed(args[0], err, exit.Stderr)
	}
	return strings.TrimSpace(string(output)), err
}

func goFailed(verb string, err error, said []byte) error {
	return fmt.Errorf("`go %s` failed (%w):\n%.2000s", verb, err, bytes.TrimSpace(said))
}

// findGo returns the root of a Go that is new enough. One that can fetch a newer toolchain does so here.
func (c compiler) findGo(ctx context.Context) (root string, err error) {
	needed := neededGo()
	install := fmt.Sprintf("Install Go %s or later from https://go.dev/dl, and start gamehost again. %s", strings.TrimPrefix(needed, "go"), withoutGo)
	answer, err := c.output(ctx, "env", "GOVERSION", "GOROOT")
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("the browser client is built with Go, and the server has none on its PATH. %s", install)
	} else if err != nil {
		return "", fmt.Errorf("%w\n%s", err, install)
	}
	release, root, _ := strings.Cut(answer, "\n")
	if release, _, _ = strings.Cut(strings.TrimSpace(release), " "); version.IsValid(release) && version.Compare(release, needed) < 0 {
		return "", fmt.Errorf("the server has %s, which is too old to build the browser client. %s", release, install)
	}
	return root, nil
}

func (c compiler) compile(ctx context.Context, pkg string, progress Progress) (*Client, error) {
	root, err := c.findGo(ctx)
	if err != nil {
		return nil, err
	}
	runtimeScript, err := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return nil, fmt.Errorf("this Go lacks its support for browsers: %w", err)
	}
	temporary, err := os.MkdirTemp(c.dir, "gamehost-client")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temporary)
	output := filepath.Join(temporary, "client.wasm")
	if err := c.build(ctx, pkg, output, progress); err != nil {
		return nil, err
	}
	program, err := os.ReadFile(output)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(program, []byte("\x00asm")) {
		return nil, fmt.Errorf("%s is not a main package", pkg)
	}
	return newClient(program, runtimeScript), nil
}

func (c compiler) build(ctx context.Context, pkg, output string, progress Progress) error {
	// With these flags the same source gives the same bytes in any folder, so browsers keep their copy.
	flags := []string{"-trimpath", "-buildvcs=false", smallerBindings}
	stale, err := c.output(ctx, append(append([]string{"list"}, flags...), "-deps", "-f", "{{if .Stale}}{{.ImportPath}}{{end}}", pkg)...)
	if err != nil {
		return err
	}
	waiting := map[string]bool{}
	for name := range strings.FieldsSeq(stale) {
		waiting[name] = true
	}
	// Linking and compressing take about as long as ten packages.
	steps := len(waiting) + 10

	cmd := c.command(ctx, append(append([]string{"build"}, flags...), "-v", "-ldflags=-s -w", "-o", output, pkg)...)
	said, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	var complaints []byte
	// With -v, go names each package as it starts on it.
	for lines, started := bufio.NewScanner(said), 0; lines.Scan(); {
		if waiting[lines.Text()] {
			started++
			progress(float64(started) / float64(steps))
		} else {
			complaints = append(append(complaints, lines.Bytes()...), '\n')
		}
	}
	if err := cmd.Wait(); err != nil {
		return goFailed("build", err, complaints)
	}
	return nil
}
