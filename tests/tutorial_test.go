package tests

import (
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")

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
	logged  int
	players []*process
}

func TestTheTutorial(t *testing.T) {
	r := &reader{t: t, folder: t.TempDir()}
	steps := map[string]func(string){"console": r.typeCommands, "lua": r.write, "diff": r.edit, "log": r.readLog}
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
	if len(r.players) == 0 || !r.players[0].isRunning() {
		t.Errorf("no player stayed through the edits:\n%s", r.server.text())
	}
}

func (r *reader) typeCommands(block string) {
	for _, entry := range strings.Split("\n"+strings.TrimSpace(block), "\n$ ")[1:] {
		lines := strings.Split(entry, "\n")
		var p *process
		switch words := strings.Fields(lines[0]); {
		case words[0] == "cd":
			r.folder = filepath.Join(r.folder, words[1])
		case words[1] == "run":
			r.server, r.address = serve(r.t, r.folder, words[2:]...)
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
			p.await(strings.ReplaceAll(regexp.QuoteMeta(line), "7781", `\d+`))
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
	r.typeCommands("$ gamehost test\n5 passed, 0 failed\n$ gamehost check\nno problems")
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
