package tests

import (
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

var fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")

// anyAddress lets a pattern match the addresses that this run was given. A link to the loopback has advice after it.
var anyAddress = strings.NewReplacer("7781", `\d+`, `192\.168\.1\.20:7780/`, `[\d.]+:\d+/\n`)

func blocksOf(t *testing.T, page string) [][]string {
	t.Helper()
	text, err := os.ReadFile("../docs/" + page)
	if err != nil {
		t.Fatal(err)
	}
	return fencedBlock.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r\n", "\n"), -1)
}

// reader does what the tutorial says, with the real binary.
type reader struct {
	t       *testing.T
	folder  string
	server  *process
	address string
	// logged is how much the server had written before the latest step.
	logged     int
	players    []*process
	friendCame bool
}

func TestTheTutorial(t *testing.T) {
	r := &reader{t: t, folder: t.TempDir()}
	steps := map[string]func(string){"console": r.typeCommands, "lua": r.write, "diff": r.edit, "log": r.readLog, "friend": r.joinAsFriend}
	for _, block := range blocksOf(t, "tutorial.md") {
		step := steps[block[1]]
		if step == nil {
			t.Fatalf("this test cannot follow a %q block", block[1])
		}
		if r.server != nil && block[1] != "log" {
			r.logged = len(r.server.text())
		}
		step(block[2])
	}
	if !r.friendCame {
		t.Error("the tutorial does not end with a friend joining")
	}
}

// stopServer is the reader's Ctrl-C.
func (r *reader) stopServer() {
	if len(r.players) == 0 || !r.players[0].isRunning() {
		r.t.Errorf("no player stayed through the edits:\n%s", r.server.text())
	}
	r.server.signal(os.Interrupt)
	r.server.awaitExit(0)
}

// joinAsFriend opens the players' link in a browser that has nothing of the game, under the name that the block starts with.
func (r *reader) joinAsFriend(block string) {
	r.friendCame = true
	r.t.Run("a friend joins", func(t *testing.T) {
		name, link := strings.Fields(block)[0], playersLink(r.server)
		// The page has the link's address as its origin, as on another device, while its traffic stays on the loopback.
		address := regexp.MustCompile(`[\d.]+`).FindString(link)
		browser := openBrowser(t, chromedp.Flag("host-resolver-rules", "MAP "+address+" 127.0.0.1"), chromedp.Flag("no-proxy-server", true))
		awaitClient(t, r.folder)
		tab := openTab(t, browser, link)
		tab.until(`!document.querySelector("#chooser").hidden`)
		tab.enter("#name", name)
		tab.awaitPawn()
		r.server.await(regexp.QuoteMeta(strings.TrimSpace(block)))

		// The friend has the reader's edits: the chest, and a gem that is blue where the coin was gold.
		tab.until(`shown().Actors.some(a => a.Class === "Chest")`)
		tab.until(`(([r, , b]) => b - r > 30)(colorAt(shown().Actors.find(a => a.Class === "Coin").Location).split(","))`)
		tab.screenshot("tutorial")
		from := tab.eval("own().Location.X")
		defer tab.hold("KeyA")()
		tab.until("own().Location.X < %s - 1", from)
	})
}

func (r *reader) typeCommands(block string) {
	for _, entry := range strings.Split("\n"+strings.TrimSpace(block), "\n$ ")[1:] {
		lines := strings.Split(entry, "\n")
		var p *process
		switch words := strings.Fields(lines[0]); {
		case words[0] == "cd":
			r.folder = filepath.Join(r.folder, words[1])
		case words[0] == "cp":
			save(r.t, r.folder, map[string]string{words[2]: readText(r.t, filepath.Join(r.folder, words[1]))})
		case words[1] == "run":
			if r.server != nil {
				r.stopServer()
			}
			r.server, r.address = serve(r.t, r.folder, strings.Fields(strings.ReplaceAll(lines[0], ":7780", ":0"))[2:]...)
			p = r.server
			r.open(p.await(`in a browser: (\S+)`)[1])
		case words[1] == "join":
			p = start(r.t, r.t.TempDir(), append([]string{"join", r.address}, words[3:]...)...)
			r.players = append(r.players, p)
		default:
			p = start(r.t, r.folder, words[1:]...)
			code := 0
			if strings.HasSuffix(entry, "1 problem") {
				code = 1
			}
			p.awaitExit(code)
		}
		for _, line := range lines[1:] {
			p.await(anyAddress.Replace(regexp.QuoteMeta(line)))
		}
	}
}

func (r *reader) open(link string) {
	jar, _ := cookiejar.New(nil)
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodGet, link, nil)
	if err != nil {
		r.t.Fatal(err)
	}
	response, err := (&http.Client{Jar: jar}).Do(request)
	if err != nil {
		r.t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		r.t.Fatalf("the link gives %s", response.Status)
	}
}

func (r *reader) write(block string) {
	first, _, _ := strings.Cut(block, "\n")
	save(r.t, r.folder, map[string]string{strings.TrimPrefix(first, "-- "): block})
}

func (r *reader) edit(block string) {
	first, changes, _ := strings.Cut(block, "\n")
	name := strings.TrimPrefix(first, "--- ")
	var before, after string
	for line := range strings.Lines(changes) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	text, err := os.ReadFile(filepath.Join(r.folder, name))
	if err != nil || strings.Count(string(text), before) != 1 {
		r.t.Fatalf("%s does not have this once (%v):\n%s", name, err, before)
	}
	save(r.t, r.folder, map[string]string{name: strings.Replace(string(text), before, after, 1)})
}

func (r *reader) readLog(block string) {
	earlier := `(?s)^` + regexp.QuoteMeta(r.server.text()[:r.logged]) + `.*`
	for line := range strings.Lines(block) {
		r.server.await(earlier + regexp.QuoteMeta(strings.TrimSpace(line)))
	}
}

func TestTheExamplesOfSpecsPass(t *testing.T) {
	r := &reader{t: t, folder: t.TempDir()}
	start(t, r.folder, "new", ".").awaitExit(0)
	for _, block := range blocksOf(t, "specs.md") {
		r.write(block[2])
	}
	r.typeCommands("$ gamehost test\n6 passed, 0 failed\n$ gamehost check\nno problems")
}

func TestWatchRunsTheSpecsAgainAfterASave(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, map[string]string{
		"gamehost.toml":           "",
		"scripts/answer.lua":      "return 41",
		"scripts/answer_spec.lua": `it("is right", function() assert.equal(42, require("answer")) end)`,
	})
	watcher := start(t, folder, "test", "--watch")
	watcher.await("0 passed, 1 failed")
	save(t, folder, map[string]string{"scripts/answer.lua": "return 42"})
	watcher.await("1 passed, 0 failed")
	save(t, folder, map[string]string{"scripts/more_spec.lua": `it("is new", function() end)`})
	watcher.await("2 passed, 0 failed")
}
