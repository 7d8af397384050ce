package host_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/host"
)

func expectText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func (s *server) mustReload(files map[string]string) string {
	s.t.Helper()
	s.save(files)
	report, err := s.Reload(s.t.Context())
	if err != nil {
		s.t.Fatal(report)
	}
	return report
}

func (s *server) mustRefuse(files map[string]string, parts ...string) {
	s.t.Helper()
	s.save(files)
	report, err := s.Reload(s.t.Context())
	if err == nil {
		s.t.Fatalf("the edit was taken: %s", report)
	}
	expectText(s.t, report, append(parts, "nothing changed")...)
}

func TestAnEditThatBreaksAPlaylistWithNoRoomIsRefused(t *testing.T) {
	t.Parallel()
	s := serve(t, twoPlaylists(""), host.Options{})
	s.mustRefuse(map[string]string{"experiences/other.lua": `return Experience{ GameMode = "missing" }`}, `playlist "other"`, "experiences/other.lua:1")
	s.join(host.JoinRequest{Room: "other"})
	s.awaitMetric("gamehost_reloads_total", 1)
	s.awaitMetric("gamehost_reload_failures_total", 1)
}

func TestAnEditIsTriedWithEachPlaylistsOptions(t *testing.T) {
	t.Parallel()
	files := twoPlaylists("")
	files["gamehost.toml"] += "options = { Limit = 'none' }"
	s := serve(t, files, host.Options{})
	s.mustRefuse(map[string]string{"experiences/other.lua": `return Experience{ Options = { Limit = 3 } }`}, `playlist "other"`, "option Limit")
}

func TestAPlaylistThatWasAlreadyBrokenBlocksNoEdit(t *testing.T) {
	t.Parallel()
	files := twoPlaylists("")
	files["experiences/other.lua"] = `error("oops")`
	s := serve(t, files, host.Options{})
	expectText(t, s.mustReload(map[string]string{"scripts/new.lua": "return 1"}), `warning: playlist "other" was broken before this edit`, "oops")
	s.awaitMetric("gamehost_reload_failures_total", 0)
	if report := s.mustReload(map[string]string{"experiences/other.lua": "return Experience{}"}); strings.Contains(report, "warning") {
		t.Error(report)
	}
	s.join(host.JoinRequest{Room: "other"})
}

func TestAnEditThatOneRoomsObjectsRefuseChangesNoRoom(t *testing.T) {
	t.Parallel()
	crate := func(name, size string) string {
		return fmt.Sprintf(`return Class(%q, Actor, { Properties = { Size = %s } })`, name, size)
	}
	files := twoPlaylists("")
	files["scripts/crate.lua"] = crate("Crate", "0")
	files["experiences/other.lua"] = `local Mode = Class("Other", GameMode)
		function Mode:BeginPlay() World:SpawnActor("crate", { Size = 7 }) end
		return Experience{ GameMode = Mode }`
	s := serve(t, files, host.Options{})
	_, first := s.join(host.JoinRequest{})
	_, second := s.join(host.JoinRequest{Room: "other"})
	edited := strings.Replace(modeScript, "opened", "edited", 1)
	s.mustRefuse(map[string]string{"scripts/crate.lua": crate("Box", "0"), "scripts/server/mode.lua": edited},
		"room "+second+" (other) refuses it", "class Crate is gone")
	_, third := s.join(host.JoinRequest{Room: "new:"})
	s.await("opened\t" + third)
	if strings.Contains(s.String(), "reloaded") {
		t.Fatalf("a room took the edit:\n%s", s)
	}
	// The answer has the warnings of every room, and not only those of the oldest.
	expectText(t, s.mustReload(map[string]string{"scripts/crate.lua": crate("Crate", `""`)}), "in room "+second+" (other): warning: Crate.Size", "was 7")
	s.await("reloaded\t" + first)
}

// Rooms of two playlists open while good and broken edits are saved. Every room must end up on the last good one.
func TestRandomEditsWhileRoomsOpen(t *testing.T) {
	t.Parallel()
	const seed, edits = 5, 30
	random := rand.New(rand.NewPCG(seed, 0))
	game := func(version int) map[string]string {
		return map[string]string{
			"experiences/other.lua": `return Experience{ GameMode = "server.mode" }`,
			"scripts/server/mode.lua": fmt.Sprintf(`local Mode = Class("Mode", GameMode)
				function Mode:BeginPlay() print("runs", World.Options.RoomCode, %d) end
				Mode.OnReload = Mode.BeginPlay
				return Mode`, version),
		}
	}
	files := game(0)
	files["gamehost.toml"] = playlists
	s := serve(t, files, host.Options{})
	rooms, good, refused := 1, 0, map[string]bool{}
	for version := 1; version <= edits; version++ {
		if random.IntN(2) == 0 {
			s.dial(host.JoinRequest{Room: []string{"new:duel", "new:other"}[random.IntN(2)]})
			rooms++
		}
		if files := game(version); random.IntN(3) == 0 {
			files["experiences/other.lua"] = `return Experience{ Features = { "missing" } }`
			s.mustRefuse(files)
			refused[fmt.Sprint(version)] = true
		} else {
			s.mustReload(files)
			good = version
		}
	}
	s.until(fmt.Sprintf("seed %d: %d rooms on version %d", seed, rooms, good), func() bool {
		return len(regexp.MustCompile(fmt.Sprintf(`runs\t\w+\t%d\n`, good)).FindAllString(s.String(), -1)) == rooms
	})
	for _, match := range regexp.MustCompile(`runs\t\w+\t(\d+)\n`).FindAllStringSubmatch(s.String(), -1) {
		if refused[match[1]] {
			t.Errorf("seed %d: a room ran a refused edit: %s", seed, match[0])
		}
	}
	s.awaitMetric("gamehost_reload_failures_total", float64(len(refused)))
}

func TestAReloadThatIsPostedAnswersWithItsReport(t *testing.T) {
	t.Parallel()
	s := serve(t, nil, host.Options{})
	for _, c := range []struct {
		source, report string
		status         int
	}{
		{"return = 1", "scripts/new.lua:1:", http.StatusUnprocessableEntity},
		{"return 1", "generation 2 runs; changed: scripts/new.lua", http.StatusOK},
	} {
		s.save(map[string]string{"scripts/new.lua": c.source})
		status, report := send(t, http.MethodPost, s.Addresses().Admin+"/reload")
		if expectText(t, report, c.report); status != c.status {
			t.Errorf("%q gave %d", c.source, status)
		}
	}
}
