package host_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/config"
)

const backendSecret = "correct-horse"

// environ is the environment of every test's host. A secret that was read from a file often ends in a line break.
var environ = []string{"GAMEHOST_SECRET_BACKEND=" + backendSecret + "\n"}

const backendMode = `
local Mode = Class("Mode", GameMode)
local function ask(url)
  local key = "Bearer " .. Secret("backend")
  local reply, problem = Http.Request{ Url = url, Headers = { Authorization = key } }
  Log.Info("asked", { key = key, reply = reply })
  print("got", reply and reply.Body, reply and reply.Headers["X-Echo"], problem)
end
function Mode:BeginPlay()
  self:StartTask(function() ask(World.Options.Other) ask(World.Options.Backend .. "/slow") end)
  self:After(0.3, function() print("frames go on") end)
end
function Mode:EndPlay() self:StartTask(function() ask(World.Options.Backend .. "/result") end) end
return Mode`

func TestAHostCallsItsBackendAndKeepsTheSecretOutOfEverything(t *testing.T) {
	t.Parallel()
	var authorised, strays atomic.Int32
	answer := make(chan struct{})
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-answer:
		case <-r.Context().Done():
		}
		if r.Header.Get("Authorization") == "Bearer "+backendSecret {
			authorised.Add(1)
		}
		w.Header().Set("X-Echo", r.Header.Get("Authorization"))
		fmt.Fprint(w, r.Header.Get("Authorization"))
	}))
	t.Cleanup(backend.Close)
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	t.Cleanup(other.Close)

	s := serve(t, map[string]string{"scripts/server/mode.lua": backendMode, "gamehost.toml": fmt.Sprintf(`record = "matches"
		outbound = { allow = [%q], timeout = "2m" }
		options = { Backend = %[1]q, Other = %q }`, backend.URL, other.URL)}, host.Options{})
	s.await("frames go on")
	close(answer)
	const printed = `(?s)is not allowed.*got\tBearer \[secret backend\]\tBearer \[secret backend\]\tnil`
	s.await(printed)
	s.awaitMetric(`gamehost_outbound_requests_total\{result="2xx"\}`, 1)
	s.awaitMetric(`gamehost_outbound_requests_total\{result="refused"\}`, 1)
	s.stop()

	files, _ := filepath.Glob(filepath.Join(s.root, "matches", "*.rec"))
	if len(files) != 1 {
		t.Fatalf("the recordings are %q", files)
	}
	var options host.Options
	replayed := newRunning(t, &options)
	if err := host.Replay(t.Context(), host.ReplayRequest{File: files[0]}, options); err != nil {
		t.Fatal(err)
	}
	replayed.await(printed)
	// One is from the match, one from its shutdown, and none from the replay.
	if authorised.Load() != 2 || strays.Load() != 0 {
		t.Errorf("the backend got %d requests, and the other server %d", authorised.Load(), strays.Load())
	}
	settings, err := config.Load(config.Sources{Environ: environ})
	if all := fmt.Sprintf("%s %s %+v %#[3]v", s, textOfRecording(t, files[0]), settings); err != nil || strings.Contains(all, backendSecret) {
		t.Errorf("%v; the secret is in: %s", err, all)
	}
}
