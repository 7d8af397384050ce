package gamefiles

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/text/unicode/norm"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// onDisk makes a folder of files whose content is their own path.
func onDisk(t *testing.T, paths ...string) string {
	t.Helper()
	root := t.TempDir()
	for _, path := range paths {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, path)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, path), []byte(path), 0o644))
	}
	return root
}

func link(t *testing.T, root, name, target string) {
	t.Helper()
	if err := os.Symlink(filepath.FromSlash(target), filepath.Join(root, name)); err != nil {
		t.Skipf("no symlinks here: %v", err)
	}
}

func read(t *testing.T, folder Folder, previous *Files) *Files {
	t.Helper()
	f, err := folder.Read(previous)
	must(t, err)
	return f
}

func TestFindRoot(t *testing.T) {
	top := onDisk(t, "a/gamehost.toml", "a/b/experiences/x.lua", "c/scripts/d/x_spec.lua", "c/experiences/x.lua", "e/x.lua")
	for start, want := range map[string]string{
		"a/b/experiences/x.lua": "a", "a": "a", "c/scripts/d/x_spec.lua": "c", "c/experiences": "c", "c": "c", "e/x.lua": "e", "e": "e",
	} {
		root, inGame, err := FindRoot(filepath.Join(top, start))
		if root != filepath.Join(top, want) || inGame != (want != "e") {
			t.Errorf("%s: got %s, %v, %v", start, root, inGame, err)
		}
	}
	_, _, err := Locate(filepath.Join(top, "nothing.lua"))
	wantError(t, err, "nothing.lua: ")
	_, _, err = Locate(filepath.Join(top, "a"))
	wantError(t, err, "this is a folder")
	_, _, err = Locate(filepath.Join(top, "a/gamehost.toml"))
	wantError(t, err, "must end in .lua")
}

func TestReadTakesOnlyGameFiles(t *testing.T) {
	root := onDisk(t, "scripts/a.lua", norm.NFD.String("scripts/내 게임/영웅.lua"), "experiences/x.lua", "experiences/maps/m.tmx", "experiences/m.json",
		"scripts/.a.lua.swp", "scripts/a.lua~", "scripts/.#a.lua", "scripts/#a.lua#", "scripts/._a.lua", "scripts/a.lua___jb_tmp___",
		"scripts/.git/x.lua", "scripts/keys.json", "experiences/tiles.png", "other/x.lua", "top.lua", "gamehost.toml")
	f := read(t, Folder{Root: root, Base: snapshot(t, "scripts/std/s.lua")}, nil)
	wantList(t, f.Paths(), "experiences/m.json", "experiences/maps/m.tmx", "experiences/x.lua",
		"scripts/a.lua", "scripts/std/s.lua", "scripts/내 게임/영웅.lua")
}

func TestALoneExperienceBringsItsMapsAndNothingElse(t *testing.T) {
	root := onDisk(t, "solo.lua", "other.lua", "level.tmx", "keys.json", "maps/m.json", "photos/x.tmx", "scripts/a.lua")
	folder, path, err := Locate(filepath.Join(root, "solo.lua"))
	must(t, err)
	f := read(t, folder, nil)
	wantList(t, f.Paths(), "level.tmx", "maps/m.json", "scripts/a.lua", path)
	wantList(t, f.Experiences(), "solo")
}

func TestSymlinksAreFollowedAndLoopsAreNot(t *testing.T) {
	top := onDisk(t, "game/scripts/a/x.lua", "game/top.lua", "lib/y.lua")
	link(t, top, "game/scripts/lib", "../../lib")
	link(t, top, "game/scripts/a/self", ".")
	link(t, top, "game/scripts/up", "..")
	link(t, top, "lib/back", "../game/scripts")
	link(t, top, "game/scripts/dangling.lua", "nowhere.lua")
	link(t, top, "game/scripts/ring.lua", "ring.lua")
	wantList(t, read(t, Folder{Root: filepath.Join(top, "game")}, nil).Modules(), "a.x", "lib.y")
}

func TestASymlinkDoesNotPublishASecret(t *testing.T) {
	top := onDisk(t, "server/game/scripts/Server/a.lua", "server/game/scripts/open.lua", "server/game/scripts/m/x_spec.lua", "server/vault/b.lua")
	root := filepath.Join(top, "server/game")
	link(t, root, "scripts/alias", "Server")
	link(t, root, "scripts/one.lua", "Server/a.lua")
	link(t, root, "scripts/test.lua", "m/x_spec.lua")
	link(t, root, "scripts/m/server", "../../../vault")
	link(t, root, "scripts/vault", "../../vault")
	f := with(t, read(t, Folder{Root: root}, nil), map[string][]byte{"scripts/one.lua": []byte("edited")})
	client, err := Unpack(f.Pack(nil), nil)
	must(t, err)
	wantList(t, client.Paths(), "scripts/open.lua")
	if !client.IsPrivateModule("alias.a") {
		t.Error("the client does not know to skip alias.a")
	}
}

func TestReadAgainSkipsOnlyWhatCannotHaveChanged(t *testing.T) {
	folder := Folder{Root: onDisk(t, "scripts/old.lua", "scripts/new.lua")}
	longAgo := time.Now().Add(-time.Hour)
	must(t, os.Chtimes(filepath.Join(folder.Root, "scripts/old.lua"), longAgo, longAgo))
	first := read(t, folder, nil)

	// Saved again with the same size within one step of the file system's clock.
	recent := filepath.Join(folder.Root, "scripts/new.lua")
	info, err := os.Stat(recent)
	must(t, err)
	must(t, os.WriteFile(recent, []byte("SCRIPTS/NEW.LUA"), 0o644))
	must(t, os.Chtimes(recent, info.ModTime(), info.ModTime()))

	second := read(t, folder, first)
	wantList(t, Diff(first, second), "scripts/new.lua")
	a, _ := first.Read("scripts/old.lua")
	b, _ := second.Read("scripts/old.lua")
	if &a[0] != &b[0] {
		t.Error("an unchanged file was read again")
	}
}

func TestReadNamesWhatIsWrong(t *testing.T) {
	root := onDisk(t, "scripts/big.lua")
	must(t, os.Truncate(filepath.Join(root, "scripts/big.lua"), MaxFileSize+1))
	_, err := Folder{Root: root}.Read(nil)
	wantError(t, err, "scripts/big.lua: the file is larger than the limit")
	_, err = Folder{Root: filepath.Join(root, "gone")}.Read(nil)
	wantError(t, err, "gone: ")
}

func TestFromFS(t *testing.T) {
	f, err := FromFS(fstest.MapFS{"std/a.lua": {Data: []byte("a")}, "std/empty.lua": {}, "embed.go": {}, ".x/b.lua": {}, "c.json": {}}, "scripts")
	must(t, err)
	wantList(t, f.Paths(), "scripts/std/a.lua", "scripts/std/empty.lua")
}
