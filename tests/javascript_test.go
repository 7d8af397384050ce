package tests

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/net/session"
)

const javaScriptClient = "../net/js"

// runIn runs a program to its end, which must be a success, and returns its output.
func runIn(t *testing.T, folder, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = folder
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, args, err, output)
	}
	return string(output)
}

func runNode(t *testing.T, folder string, args ...string) string {
	t.Helper()
	return runIn(t, folder, "node", append([]string{"--experimental-websocket", "--no-warnings", "--test-reporter=spec"}, args...)...)
}

func needNode(t *testing.T) {
	t.Helper()
	if exec.Command("node", "--experimental-websocket", "--eval", "WebSocket").Run() == nil && exec.Command("npm", "--version").Run() == nil {
		return
	}
	if os.Getenv("CI") == "true" {
		t.Fatal("CI must install npm and Node 20.10 or later")
	}
	t.Skip("npm, or Node 20.10 or later, is not on PATH")
}

// testOnServer runs a file of the client's tests against its test game. The settings may use the file "key".
func testOnServer(t *testing.T, file, settings string) {
	t.Helper()
	testClientOnServer(t, javaScriptClient, file, settings)
}

func testClientOnServer(t *testing.T, client, file, settings string) {
	t.Helper()
	needNode(t)
	folder, key := t.TempDir(), session.NewKey()
	if err := os.CopyFS(folder, os.DirFS(client+"/test/testdata")); err != nil {
		t.Fatal(err)
	}
	save(t, folder, map[string]string{"gamehost.toml": settings, "key": key.Secret()})
	server, _ := serve(t, folder, "main")
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(server.text())
		}
	})
	t.Log(runNode(t, client, file, server.await(`ws://\S+`)[0], folder, key.String()))
}

func TestTheJavaScriptClientPlaysOnTheRealServer(t *testing.T) {
	t.Parallel()
	testOnServer(t, "test/server.test.js", `server_key = "key"`)
}

func TestTheJavaScriptClientSignsInWithAToken(t *testing.T) {
	t.Parallel()
	testOnServer(t, "test/tokens.test.js", `jwt = { key = "key", algorithm = "HS256", audience = "game" }`)
}

func TestTheJavaScriptClientFollowsTransfers(t *testing.T) {
	t.Parallel()
	testOnServer(t, "test/transfers.test.js", `server_key = "key"`)
}

func TestTheJavaScriptClientSurvivesABadServer(t *testing.T) {
	t.Parallel()
	needNode(t)
	t.Log(runNode(t, javaScriptClient, "test/bad-server.test.js"))
}

func TestTheJavaScriptClientGlides(t *testing.T) {
	t.Parallel()
	needNode(t)
	t.Log(runNode(t, javaScriptClient, "test/motion.test.js"))
}

func TestThePackedJavaScriptClientRunsTheManualsExample(t *testing.T) {
	t.Parallel()
	needNode(t)
	manual, err := os.ReadFile("../docs/javascript.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```js\n(.*?)```").FindSubmatch(manual)[1]
	server, _ := serve(t, t.TempDir(), "hello", "--bots", "0")
	project := t.TempDir()
	save(t, project, map[string]string{
		"package.json": "{}",
		"play.mjs":     strings.Replace(string(example), "ws://127.0.0.1:7780", server.await(`ws://\S+`)[0], 1),
	})
	offline := []string{"--offline", "--no-audit", "--no-fund", "--no-update-notifier", "--cache", t.TempDir()}
	runIn(t, javaScriptClient, "npm", append(offline, "pack", "--pack-destination", project)...)
	tarballs, _ := filepath.Glob(filepath.Join(project, "gamehost-client-*.tgz"))
	runIn(t, project, "npm", append(append(offline, "install"), tarballs...)...)

	if output := runNode(t, project, "play.mjs"); !strings.HasPrefix(output, "Ann has 1\n") {
		t.Errorf("the example printed %q", output)
	}
	for _, file := range []string{"index.d.ts", "example/index.html"} {
		if _, err := os.Stat(filepath.Join(project, "node_modules/gamehost-client", file)); err != nil {
			t.Error(err)
		}
	}
}

func TestTheJavaScriptExamplePagePlays(t *testing.T) {
	t.Parallel()
	browser := openBrowser(t)
	server, _ := serve(t, t.TempDir(), "hello", "--bots", "0")
	site := httptest.NewServer(http.FileServer(http.Dir(javaScriptClient)))
	t.Cleanup(site.Close)
	page := openTab(t, browser, site.URL+"/example/?name=%3Cb%3EAnn&server="+server.await(`ws://\S+`)[0])
	page.awaitText("#scores", "<b>Ann: 0")
	page.eval(`import("/example/main.js").then(({client}) => window.client = client)`)
	page.until(`client.pawn && client.gameState.get("MatchState") === "InProgress"`)
	page.until(`(({x, y}) => document.querySelector("canvas").getContext("2d").getImageData(640 + 32 * x, 360 + 32 * y, 1, 1).data.join())(client.pawn.location) === "85,214,139,255"`)
	release := page.hold("KeyD")
	page.awaitText("#scores", "<b>Ann: 1")
	release()
	page.screenshot("javascript-example")
}
