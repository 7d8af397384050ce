package host_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/config"
)

// What has not happened by now never will. This is no speed target.
const patience = 90 * time.Second

const anyPort = "127.0.0.1:0"

// transcript collects what a host or a client prints and logs.
type transcript struct {
	t     *testing.T
	mutex sync.Mutex
	text  strings.Builder
}

func (s *transcript) Write(text []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.text.Write(text)
}

func (s *transcript) String() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.text.String()
}

func (s *transcript) until(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("gave up waiting for %s:\n%s", what, s)
		}
	}
}

// await returns the first match of a pattern, and its groups.
func (s *transcript) await(pattern string) (match []string) {
	s.t.Helper()
	wanted := regexp.MustCompile(pattern)
	s.until(pattern, func() bool { match = wanted.FindStringSubmatch(s.String()); return match != nil })
	return match
}

// running is a host or a client on a goroutine of its own.
type running struct {
	*transcript
	cancel context.CancelFunc
	done   chan struct{}
	err    error
}

func newRunning(t *testing.T, options *host.Options) *running {
	r := &running{transcript: &transcript{t: t}, done: make(chan struct{})}
	options.Output, options.Log = r.transcript, cmp.Or(options.Log, slog.New(slog.NewTextHandler(r.transcript, nil)))
	return r
}

func (r *running) start(run func(context.Context) error) {
	var ctx context.Context
	ctx, r.cancel = context.WithCancel(context.Background())
	go func() {
		defer close(r.done)
		r.err = run(ctx)
	}()
	r.t.Cleanup(r.stop)
}

func (r *running) stop() {
	r.cancel()
	<-r.done
}

func (r *running) hasEnded() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// awaitEnd checks that the error holds a text, or is nil if that is empty.
func (r *running) awaitEnd(wanted string) {
	r.t.Helper()
	r.until("the end", r.hasEnded)
	if (r.err == nil) != (wanted == "") || r.err != nil && !strings.Contains(r.err.Error(), wanted) {
		r.t.Fatalf("ended with %v, want %q:\n%s", r.err, wanted, r)
	}
}

type server struct {
	*host.Host
	*running
	root string
}

// serve is launch, and waits until the host is ready or has ended.
func serve(t *testing.T, files map[string]string, options host.Options) *server {
	t.Helper()
	s := launch(t, files, options)
	select {
	case <-s.Ready():
	case <-s.done:
	}
	return s
}

// launch runs a game on free ports. Without its own, it has the experience "main" with modeScript.
func launch(t *testing.T, files map[string]string, options host.Options) *server {
	t.Helper()
	s := &server{running: newRunning(t, &options), root: t.TempDir()}
	s.save(map[string]string{"experiences/main.lua": `return Experience{ GameMode = "server.mode" }`, "scripts/server/mode.lua": modeScript})
	s.save(files)
	game, err := host.FindGame(s.root)
	if err != nil {
		t.Fatal(err)
	}
	settings, err := config.Load(config.Sources{Root: s.root, Environ: environ, Flags: map[string]string{
		"listen": anyPort, "http": anyPort, "admin": anyPort, "saves.store": "memory", "production": "true", "lua.max_time": "unlimited",
	}})
	if err != nil {
		t.Fatal(err)
	}
	if s.Host, err = host.New(game, settings, options); err != nil {
		t.Fatal(err)
	}
	s.start(s.Run)
	return s
}

const modeScript = `
local Mode = Class("Mode", GameMode)
function Mode:BeginPlay() print("opened", World.Options.RoomCode, math.random(1e9)) end
function Mode:PreLogin(options, address, id) print("id of " .. options.Name .. " is " .. tostring(id) .. ".") end
function Mode:PostLogin(pc)
  if pc.PlayerState.PlayerName == "Closer" then self:After(0.2, "EndMatch") end
  if pc.PlayerState.PlayerName == "Clumsy" then error("oops") end
end
function Mode:Logout(pc) print("logout", pc.PlayerState.PlayerName) end
function Mode:OnReload() print("reloaded", World.Options.RoomCode) end
return Mode
`

func (s *server) save(files map[string]string) {
	s.t.Helper()
	for name, text := range files {
		path := filepath.Join(s.root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			s.t.Fatal(err)
		}
	}
}

func (s *server) dial(request host.JoinRequest) *running {
	var options host.Options
	client := newRunning(s.t, &options)
	if request.Address == "" {
		request.Address = s.Addresses().UDP
	}
	client.start(func(ctx context.Context) error { return host.Join(ctx, request, config.Default(), options) })
	return client
}

// join returns a client that has got in, and its room's code.
func (s *server) join(request host.JoinRequest) (*running, string) {
	s.t.Helper()
	client := s.dial(request)
	code := client.await(`joined.* room=(\w+)`)[1]
	return client, code
}

func get(t *testing.T, url string) (status int, body string) {
	t.Helper()
	return send(t, http.MethodGet, url)
}

func send(t *testing.T, method, url string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequest(method, strings.Replace(url, "ws://", "http://", 1), nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(text)
}

func (s *server) metric(name string) float64 {
	s.t.Helper()
	_, text := get(s.t, s.Addresses().Admin+"/metrics")
	match := regexp.MustCompile(`(?m)^` + name + ` (\S+)$`).FindStringSubmatch(text)
	if match == nil {
		s.t.Fatalf("there is no metric %s in:\n%s", name, text)
	}
	value, err := strconv.ParseFloat(match[1], 64)
	if err != nil {
		s.t.Fatal(err)
	}
	return value
}

func (s *server) awaitMetric(name string, wanted float64) {
	s.t.Helper()
	s.until(fmt.Sprint(name, " to be ", wanted), func() bool {
		time.Sleep(50 * time.Millisecond)
		return s.metric(name) == wanted
	})
}
