package tests

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// TestAnEditorDebugsMatchesSpecsAndReplays runs testdata/debugger. STOP_SECONDS=60 lengthens its long stop.
func TestAnEditorDebugsMatchesSpecsAndReplays(t *testing.T) {
	t.Parallel()
	needNode(t)
	home, _ := os.UserHomeDir()
	modules := filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "gamehost-ci", "dap", "node_modules")
	if _, err := os.Stat(filepath.Join(modules, "@vscode", "debugadapter-testsupport")); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("@vscode/debugadapter-testsupport is not where .ci/run installs it")
	}
	gamehost, err := binary()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "node", "--test-reporter=spec", "testdata/debugger/debugger.test.js")
	cmd.Env = append(os.Environ(), "NODE_PATH="+modules, "GAMEHOST="+gamehost, fmt.Sprint("PATIENCE_MILLISECONDS=", patience.Milliseconds()))
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestTheDashboardDebugsAServerAndAClient(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/debugger/game")); err != nil {
		t.Fatal(err)
	}
	server, _ := serve(t, folder, "main", "--option", "Broken=true")
	player := openPlayer(t, browser, server, "&name=Ann")
	player.until(`document.querySelector("a.place")`)
	page := openTab(t, browser, player.eval(`document.querySelector("a.place").href`))
	toggle := func(text string) {
		page.eval(fmt.Sprintf(`[...document.querySelectorAll(".line")].find(l => l.textContent.includes(%q)).firstChild.click()`, text))
	}

	page.awaitText(".line.marked", "-- failure")
	toggle("-- no code here")
	page.awaitText(".line.current", "-- call")
	player.until(`!document.querySelector("#paused").hidden`)
	page.click("#next")
	page.awaitText(".line.current", "-- after the call")
	const localPrice = "#variables > details > div > .variable > [name=price]"
	page.enter(localPrice, `"<b>" .. 6 * 7`)
	page.until(`document.querySelector(%q).value === '"<b>42"'`, localPrice)
	page.enter("#input", "price, self.Loot")
	page.awaitText("#output", `"<b>42", {"gem", "key"}`)
	page.screenshot("debugger")
	page.click(".breakpoint button")

	page.eval(`location.hash = "scripts/hero.lua"`)
	page.awaitText("#lines", "-- on the client")
	toggle("-- on the client")
	page.click("#continue")
	page.awaitText(".line.current", "-- on the client")
	page.awaitText("#machines [aria-pressed=true]", "Client of Ann")
	time.Sleep(3 * time.Second) // longer than the game's net.timeout
	player.until(`!document.querySelector("#paused").hidden && document.querySelector("#connection").hidden`)

	page.eval(`sessionStorage.clear()`) // which has the breakpoints
	page.reload()
	page.awaitText("#status", "Running")
	player.until(`document.querySelector("#paused").hidden`)
	if text := server.text(); strings.Contains(text, "dropped") || strings.Contains(text, "logout") {
		t.Errorf("the player did not stay:\n%s", text)
	}
}

func TestTheBrowserClientHasNoDebugger(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "../host/internal/web/client")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	packages, err := list.Output()
	if err != nil || !strings.Contains(string(packages), "internal/lua51") {
		t.Fatalf("%v\n%s", err, packages)
	}
	if found := regexp.MustCompile(`.*(debugger|debuggee|tracer|go-dap).*`).FindAll(packages, -1); found != nil {
		t.Errorf("it links %s", found)
	}
}
