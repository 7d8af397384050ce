package gamefiles

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

// snapshot makes files whose content is their own path.
func snapshot(t testing.TB, paths ...string) *Files {
	t.Helper()
	contents := map[string][]byte{}
	for _, path := range paths {
		contents[path] = []byte(path)
	}
	return with(t, nil, contents)
}

func with(t testing.TB, f *Files, changes map[string][]byte) *Files {
	t.Helper()
	next, err := f.With(changes)
	if err != nil {
		t.Fatal(err)
	}
	return next
}

func wantList(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func TestWithLeavesTheOriginalAlone(t *testing.T) {
	before := snapshot(t, "scripts/a.lua", "scripts/b.lua", "scripts/same.lua")
	edit := []byte("new")
	after := with(t, before, map[string][]byte{
		"scripts/a.lua": edit, "scripts/b.lua": nil, "scripts/empty.lua": {}, "scripts/same.lua": []byte("scripts/same.lua"),
	})
	edit[0] = 'X'
	wantList(t, before.Paths(), "scripts/a.lua", "scripts/b.lua", "scripts/same.lua")
	wantList(t, after.Paths(), "scripts/a.lua", "scripts/empty.lua", "scripts/same.lua")
	wantList(t, Diff(before, after), "scripts/a.lua", "scripts/b.lua", "scripts/empty.lua")
	if data, _ := after.Read("scripts/a.lua"); string(data) != "new" {
		t.Errorf("the snapshot shares the caller's bytes: %q", data)
	}
	if before.Digest() == after.Digest() {
		t.Error("different snapshots have one digest")
	}
}

func TestWithRefusesBadInput(t *testing.T) {
	for _, path := range []string{"", ".", "../x.lua", "/etc/x.lua", "scripts//x.lua", `scripts\x.lua`, "a\x1b.lua", "\xff.lua", strings.Repeat("a", 600)} {
		if _, err := New(map[string][]byte{path: {}}); err == nil {
			t.Errorf("%q was accepted", path)
		}
	}
	_, err := New(map[string][]byte{"scripts/big.lua": make([]byte, MaxFileSize+1)})
	wantError(t, err, "scripts/big.lua: the file is larger than the limit of 16 MiB")
}

func TestAGameShadowsItsBase(t *testing.T) {
	game := with(t, nil, map[string][]byte{"scripts/std/a.lua": []byte("mine")})
	both := game.Over(snapshot(t, "scripts/std/a.lua", "scripts/std/b.lua"))
	wantList(t, both.Modules(), "std.a", "std.b")
	if data, _ := both.Read("scripts/std/a.lua"); string(data) != "mine" {
		t.Errorf("got %q", data)
	}
}

func TestSlashesLeadToTheSameModuleAsDots(t *testing.T) {
	if path, err := snapshot(t, "scripts/a/b/c.lua").ModulePath("a/b.c"); path != "scripts/a/b/c.lua" {
		t.Errorf("got %q, %v", path, err)
	}
}

func TestModulePath(t *testing.T) {
	f := snapshot(t, "scripts/arena/hero.lua", "scripts/lib/init.lua", "scripts/two.lua", "scripts/two/init.lua",
		norm.NFD.String("scripts/내 게임/영웅.lua"), "experiences/arena.lua")
	for name, want := range map[string]string{
		"arena.hero":               "scripts/arena/hero.lua",
		"lib":                      "scripts/lib/init.lua",
		"내 게임.영웅":                  "scripts/내 게임/영웅.lua",
		norm.NFD.String("내 게임.영웅"): "scripts/내 게임/영웅.lua",
	} {
		if got, err := f.ModulePath(name); got != want {
			t.Errorf("%q: got %q, %v", name, got, err)
		}
		if back, _ := ModuleName(want); back != norm.NFC.String(name) {
			t.Errorf("%q is named %q", want, back)
		}
	}
	const hero = `; did you mean "arena.hero"?`
	for name, want := range map[string]string{
		"arena.hreo":             `there is no file "scripts/arena/hreo.lua"` + hero,
		"hero":                   hero,
		"scripts.arena.hero":     hero,
		"Arena.Hero":             "letter case matters" + hero,
		"arena.hero.lua":         "no .lua at its end" + hero,
		"arena/hreo":             `there is no file "scripts/arena/hreo.lua"` + hero,
		"scripts/arena/hero.lua": "no .lua at its end" + hero,
		"/arena/hero":            "one dot for each slash" + hero,
		`scripts\arena\hero.lua`: "one dot for each slash" + hero,
		"../experiences/arena":   "one dot for each slash",
		"..experiences.arena":    "one dot for each slash",
		"":                       "one dot for each slash",
		strings.Repeat("a", 1e6): "too long",
	} {
		_, err := f.ModulePath(name)
		wantError(t, err, want)
		if !errors.Is(err, ErrNotFound) {
			t.Errorf("%v is not ErrNotFound", err)
		}
	}
	_, err := f.ModulePath("two")
	wantError(t, err, "is both scripts/two.lua and scripts/two/init.lua")
	for _, path := range []string{"experiences/arena.lua", "scripts/lib.v2/a.lua", "scripts/map.json"} {
		if name, ok := ModuleName(path); ok {
			t.Errorf("%s is named %q", path, name)
		}
	}
}

func TestExperiencePath(t *testing.T) {
	f := snapshot(t, "experiences/arena.lua", "experiences/pvp/duel.lua", "experiences/a_spec.lua",
		"experiences/maps/a.tmx", "experiences/solo.lua", "solo.lua", "scripts/hero.lua")
	wantList(t, f.Experiences(), "arena", "pvp/duel", "solo")
	for name, want := range map[string]string{"arena": "experiences/arena.lua", "pvp/duel": "experiences/pvp/duel.lua", "solo": "solo.lua"} {
		if got, err := f.ExperiencePath(name); got != want {
			t.Errorf("%q: got %q, %v", name, got, err)
		}
	}
	for name, want := range map[string]string{
		"Arena":     "letter case matters",
		"arnea":     `did you mean "arena"?`,
		"arena.lua": `no .lua; did you mean "arena"?`,
		"racing":    "this game has arena, pvp/duel, solo",
	} {
		_, err := f.ExperiencePath(name)
		wantError(t, err, want)
	}
}

func TestServerFoldersAndSpecsArePrivate(t *testing.T) {
	f := snapshot(t, "scripts/a/server/mode.lua", "scripts/a/server/init.lua", "scripts/SERVER/x.lua", "scripts/a_spec.lua",
		"experiences/Server/m.tmx", "scripts/server.lua", "scripts/observer/x.lua")
	client := f.Public()
	wantList(t, client.Paths(), "scripts/observer/x.lua", "scripts/server.lua")
	for name, want := range map[string]bool{
		"a.server.mode": true, "a.server": true, "SERVER.x": true, "a_spec": true, "server": false, "observer.x": false, "missing": false,
	} {
		if f.IsPrivateModule(name) != want || client.IsPrivateModule(name) != want {
			t.Errorf("%q: want private = %v on the server and the client", name, want)
		}
	}
}
