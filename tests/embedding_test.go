package tests

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const embeddingExample = "../host/example"

// The example is built as a module of its own, where the compiler refuses any internal package.
func TestTheEmbeddingExampleRunsAsAnotherModule(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	repository, err := filepath.Abs("..")
	if err == nil {
		err = os.CopyFS(folder, os.DirFS(embeddingExample))
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"mod", "init", "mygame"}, {"work", "init", ".", repository}, {"build", "-o", "mygame.exe"}} {
		cmd := exec.Command("go", args...)
		cmd.Dir = folder
		cmd.Env = append(cmd.Environ(), "GOWORK="+filepath.Join(folder, "go.work"))
		if args[0] == "mod" {
			cmd.Env = append(cmd.Env, "GOWORK=off")
		}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", args[0], err, output)
		}
	}

	export := exec.Command(filepath.Join(folder, "mygame.exe"), "export", "site")
	export.Dir = folder
	export.Env = append(export.Environ(), "GOWORK="+filepath.Join(folder, "go.work"))
	if output, err := export.CombinedOutput(); err != nil {
		t.Fatalf("export: %v\n%s", err, output)
	}
	clients, _ := filepath.Glob(filepath.Join(folder, "site", "client", "*.wasm"))
	if len(clients) != 1 {
		t.Fatalf("the site has the clients %q", clients)
	}
	if client, _ := os.ReadFile(clients[0]); !strings.Contains(string(client), "TryCode takes one code") {
		t.Error("the client lacks the native class")
	}

	// The argument is only a name for the messages of process.
	server := &process{t: t, cmd: exec.Command(filepath.Join(folder, "mygame.exe"), "example"), exited: make(chan struct{})}
	server.cmd.Dir, server.cmd.Stdout, server.cmd.Stderr = t.TempDir(), server, server
	server.cmd.Env = append(server.cmd.Environ(), "GAMEHOST_LISTEN=127.0.0.1:0", "GAMEHOST_HTTP=127.0.0.1:0", "GAMEHOST_ADMIN=off",
		"GAMEHOST_WEB_CLIENT="+filepath.Join(folder, "site"))
	if err := server.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(server.exited)
		_ = server.cmd.Wait()
	}()
	t.Cleanup(func() {
		_ = server.cmd.Process.Kill()
		<-server.exited
	})
	server.await("0000\tfalse\nopened after 2 tries\n1234\ttrue\n")
	start(t, folder, "join", server.await(`gamehost join (\S+)`)[1]).await("joined")
	response, err := http.Head(playersLink(server) + "client/" + filepath.Base(clients[0]))
	if err != nil {
		t.Fatal(err)
	}
	if response.Body.Close(); response.StatusCode != http.StatusOK {
		t.Errorf("the host answers for its own client with %s", response.Status)
	}
	server.signal(os.Interrupt)
	server.awaitExit(0)
}

func TestThePageOnEmbeddingQuotesTheExample(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	example := ""
	for _, name := range []string{"main.go", "vault.go", "main_js.go", "game/scripts/server/treasury.lua"} {
		example += read(embeddingExample + "/" + name)
	}
	blocks := regexp.MustCompile("(?ms)^```(?:go|lua)\n(.*?)^```").FindAllStringSubmatch(read("../docs/embedding.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no code")
	}
	for _, block := range blocks {
		if !strings.Contains(example, block[1]) {
			t.Errorf("the example does not have:\n%s", block[1])
		}
	}
}
