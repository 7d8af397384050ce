package watch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/gamehost/gamehost/internal/gamefiles"
)

const hero, first = "scripts/hero.lua", "return 1\n"

// eventsOnly never polls, so that a missed event fails the test.
var eventsOnly = Options{Quiet: 20 * time.Millisecond, Patience: 100 * time.Millisecond, Poll: time.Hour}

// patient waits for ever on what looks unfinished.
var patient = Options{Quiet: eventsOnly.Quiet, Patience: time.Hour, Poll: time.Hour}

type game struct {
	*testing.T
	root    string
	updates <-chan Update
}

func watched(t *testing.T, options Options, open func() (*fsnotify.Watcher, error)) *game {
	t.Parallel()
	g := &game{T: t, root: t.TempDir()}
	g.write(hero, first)
	folder := gamefiles.Folder{Root: g.root}
	files, err := folder.Read(nil)
	g.must(err)
	g.updates = start(t.Context(), folder, files, options, open)
	g.expectNothing()
	return g
}

// withEventsAndPolling runs a test as on Linux, and as on Windows.
func withEventsAndPolling(t *testing.T, options Options, test func(g *game)) {
	t.Parallel()
	t.Run("events", func(t *testing.T) {
		if runtime.GOOS == "windows" {
			t.Skip("events are not used on Windows")
		}
		test(watched(t, options, eventsOn("linux")))
	})
	t.Run("polling", func(t *testing.T) {
		polling := options
		polling.Poll = eventsOnly.Quiet
		test(watched(t, polling, eventsOn("windows")))
	})
}

func TestWindowsIsPolledWithoutAWarning(t *testing.T) {
	if system, err := eventsOn("windows")(); system != nil || err != nil {
		t.Errorf("got %v, %v", system, err)
	}
}

func (g *game) must(err error) {
	g.Helper()
	if err != nil {
		g.Fatal(err)
	}
}

func (g *game) at(path string) string { return filepath.Join(g.root, path) }

func (g *game) write(path, text string) {
	g.must(os.MkdirAll(filepath.Dir(g.at(path)), 0o755))
	g.must(os.WriteFile(g.at(path), []byte(text), 0o644))
}

func (g *game) next() Update {
	g.Helper()
	select {
	case update := <-g.updates:
		return update
	case <-time.After(20 * time.Second):
		g.Fatal("no update came")
		return Update{}
	}
}

// await takes updates until one has the text at path; "" is for no file.
func (g *game) await(path, text string) *gamefiles.Files {
	g.Helper()
	for {
		update := g.next()
		if data, _ := update.Files.Read(path); update.Err == nil && string(data) == text {
			return update.Files
		}
	}
}

func (g *game) expectNothing() {
	g.Helper()
	select {
	case update := <-g.updates:
		g.Fatalf("an update came: %q, %v", update.Files.Paths(), update.Err)
	case <-time.After(5 * eventsOnly.Quiet):
	}
}

func TestSavesByRenameWithSwapAndBackupFiles(t *testing.T) {
	withEventsAndPolling(t, patient, func(g *game) {
		g.write("scripts/.hero.lua.swp", "swap")
		g.write(hero, first)
		g.expectNothing()
		g.must(os.Rename(g.at(hero), g.at(hero+"~")))
		g.expectNothing()
		g.write(hero+".tmp", "return 2\n")
		g.must(os.Rename(g.at(hero+".tmp"), g.at(hero)))
		if paths := g.await(hero, "return 2\n").Paths(); len(paths) != 1 {
			g.Errorf("got %q", paths)
		}
	})
}

func TestASlowWriteIsDeliveredOnlyWhole(t *testing.T) {
	withEventsAndPolling(t, patient, func(g *game) {
		file, err := os.Create(g.at(hero))
		g.must(err)
		defer file.Close()
		for _, piece := range []string{"ret", "urn 2", "2\n"} {
			g.expectNothing()
			_, err := file.WriteString(piece)
			g.must(err)
		}
		g.await(hero, "return 22\n")
	})
}

func TestFilesAndFoldersComeAndGo(t *testing.T) {
	withEventsAndPolling(t, eventsOnly, func(g *game) {
		g.must(os.Remove(g.at(hero)))
		g.await(hero, "")
		for round, remove := range []func(string) error{os.RemoveAll, func(dir string) error { return os.Rename(dir, g.at("old")) }} {
			for _, path := range []string{hero, "scripts/a/b/c.lua", "experiences/x.lua"} {
				for _, text := range []string{first, fmt.Sprintln("return 2 +", round)} {
					g.write(path, text)
					g.await(path, text)
				}
			}
			// A branch switch.
			g.must(remove(g.at("scripts")))
			for _, text := range []string{"return 'branch'\n", "return 'edit'\n"} {
				g.write("scripts/a/b/c.lua", text)
				g.await("scripts/a/b/c.lua", text)
			}
		}
	})
}

func TestSymlinkedFolders(t *testing.T) {
	withEventsAndPolling(t, eventsOnly, func(g *game) {
		g.write("vendor/lib/a.lua", first)
		if err := os.Symlink(g.at("vendor/lib"), g.at("scripts/lib")); err != nil {
			g.Skipf("no symlinks here: %v", err)
		}
		g.await("scripts/lib/a.lua", first)
		g.write("vendor/lib/a.lua", "return 2\n")
		g.await("scripts/lib/a.lua", "return 2\n")
	})
}

func TestManyFilesArriveAsOneUpdate(t *testing.T) {
	withEventsAndPolling(t, Options{Quiet: time.Second, Patience: time.Hour, Poll: time.Hour}, func(g *game) {
		for i := range 200 {
			g.write(fmt.Sprintf("scripts/m%d.lua", i), first)
		}
		if n := len(g.next().Files.Paths()); n != 201 {
			g.Errorf("got %d files", n)
		}
	})
}

func TestPollingReportsAnErrorOnceAndRecovers(t *testing.T) {
	options := eventsOnly
	options.Poll = options.Quiet
	g := watched(t, options, func() (*fsnotify.Watcher, error) { return nil, errors.New("too many open files") })
	g.must(os.Truncate(g.at(hero), gamefiles.MaxFileSize+1))
	if g.next().Err == nil {
		t.Error("a file over the limit was delivered")
	}
	g.expectNothing()
	g.write(hero, first)
	g.await(hero, first)
	g.write(hero, "return 2\n")
	g.await(hero, "return 2\n")
}

func TestAnAssetIsDeliveredOnlyWhole(t *testing.T) {
	const svg = `<svg><circle r="4"/></svg>`
	withEventsAndPolling(t, patient, func(g *game) {
		g.write("art/wall.svg", svg)
		g.write("experiences/a.tmx", `<map><image source="../art/wall.svg"/></map>`)
		g.next()
		for _, path := range []string{"assets/ui/coin.svg", "art/wall.svg"} {
			g.write(path, svg[:10])
			g.expectNothing()
			g.write(path, svg+"\n")
			if got := g.next().Files.Assets()[path].Size; got != int64(len(svg)+1) {
				g.Errorf("%s has %d bytes", path, got)
			}
		}
	})
}
