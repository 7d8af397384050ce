package tests

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gamehost/gamehost/internal/testpostgres"
)

// A process that has not said what it should by now never will. This is no speed target.
var patience = 90 * time.Second

func init() {
	flag.DurationVar(&patience, "patience", patience, "how long a test waits for a process or a page")
}

var binaryFolder string

func TestMain(m *testing.M) {
	// These tests wait for much of their time, so more of them run at once than there are cores. -parallel overrides this.
	_ = flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0)))
	// The specs run in this process, and a third of their time would go to the collector.
	debug.SetGCPercent(400)
	code := m.Run()
	if sharedBrowser.quit != nil {
		sharedBrowser.quit()
	}
	testpostgres.Stop()
	if binaryFolder != "" {
		_ = os.RemoveAll(binaryFolder)
	}
	os.Exit(code)
}

var binary = sync.OnceValues(func() (path string, err error) {
	if binaryFolder, err = os.MkdirTemp("", "gamehost-test"); err != nil {
		return "", err
	}
	path = filepath.Join(binaryFolder, "gamehost")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if output, err := exec.Command("go", "build", "-o", path, "../cmd/gamehost").CombinedOutput(); err != nil {
		return "", errors.Join(err, errors.New(string(output)))
	}
	return path, nil
})

// process is the real binary, with both of its outputs in one text.
type process struct {
	t      testing.TB
	cmd    *exec.Cmd
	exited chan struct{}

	mutex  sync.Mutex
	output strings.Builder
}

func start(t testing.TB, folder string, args ...string) *process {
	t.Helper()
	return startWith(t, folder, func(*exec.Cmd) {}, args...)
}

// startWith lets adjust change the command before it starts.
func startWith(t testing.TB, folder string, adjust func(*exec.Cmd), args ...string) *process {
	t.Helper()
	path, err := binary()
	if err != nil {
		t.Fatal(err)
	}
	return startProgram(t, folder, path, adjust, args...)
}

func startProgram(t testing.TB, folder, path string, adjust func(*exec.Cmd), args ...string) *process {
	t.Helper()
	p := &process{t: t, cmd: exec.Command(path, args...), exited: make(chan struct{})}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = folder, p, p
	adjust(p.cmd)
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait()
	}()
	t.Cleanup(func() {
		_ = p.cmd.Process.Kill()
		<-p.exited
	})
	return p
}

// serve starts `gamehost run` on free ports, and returns its UDP address too.
func serve(t testing.TB, folder string, args ...string) (*process, string) {
	t.Helper()
	const anyPort = "127.0.0.1:0"
	server := start(t, folder, append([]string{"run", "--listen", anyPort, "--http", anyPort, "--admin", anyPort}, args...)...)
	return server, server.await(`gamehost join (\S+)`)[1]
}

func (p *process) Write(text []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.output.Write(text)
}

func (p *process) text() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.output.String()
}

func (p *process) isRunning() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// await returns the first match of a pattern in the output, and its groups.
func (p *process) await(pattern string) []string {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		running := p.isRunning()
		if match := wanted.FindStringSubmatch(p.text()); match != nil {
			return match
		}
		if !running || time.Now().After(deadline) {
			p.t.Fatalf("gamehost %s did not print %q:\n%s", p.cmd.Args[1], pattern, p.text())
		}
	}
}

func (p *process) awaitExit(code int) {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.t.Fatalf("gamehost %s did not exit:\n%s", p.cmd.Args[1], p.text())
	}
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("gamehost %s exited with %d, want %d:\n%s", p.cmd.Args[1], got, code, p.text())
	}
}

func (p *process) signal(signal os.Signal) {
	p.t.Helper()
	if runtime.GOOS == "windows" {
		p.t.Skip("Windows cannot send a process a signal")
	}
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
}

func save(t testing.TB, folder string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}
