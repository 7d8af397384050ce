package host_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/config"
)

const (
	program   = "\x00asm, in name only"
	heroSVG   = `<svg><script>alert(1)</script></svg>`
	secretSVG = `<svg>secret</svg>`
)

func hashOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

var programPath = "client/" + hashOf(program)[:20] + ".wasm"

// gameWithClient has a client of another build in web/, so that no test here waits for a compiler.
func gameWithClient(settings string) map[string]string {
	var gzipped bytes.Buffer
	compressor := gzip.NewWriter(&gzipped)
	_, _ = io.WriteString(compressor, program)
	_ = compressor.Close()
	runtime := "client/" + hashOf("// runtime")[:20] + ".js"
	return map[string]string{
		"gamehost.toml": "# secret\n[web]\nclient = 'web'\n" + settings, "web/" + programPath + ".gz": gzipped.String(), "web/" + runtime: "// runtime",
		"web/site.json":   fmt.Sprintf(`{"Client": %q, "Runtime": %q, "Source": "old"}`, programPath, runtime),
		"assets/hero.svg": heroSVG, "assets/server/plan.svg": secretSVG, "assets/keys.json": `{"secret": 1}`, "assets/half.png": "\x89PNG",
	}
}

func (s *server) fetch(path string, header ...string) (*http.Response, string) {
	s.t.Helper()
	request, err := http.NewRequest(http.MethodGet, strings.Replace(s.Addresses().WebSocket, "ws", "http", 1)+path, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	if len(header) > 0 {
		request.Header.Set(header[0], header[1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return response, string(body)
}

func TestProductionServesNoPageUnlessAsked(t *testing.T) {
	s := serve(t, gameWithClient(""), host.Options{})
	for _, path := range []string{"/", "/site.json", "/client/main.js", "/assets/" + hashOf(heroSVG) + ".bin"} {
		if status, _ := get(t, s.Addresses().WebSocket+path); status != http.StatusUpgradeRequired {
			t.Errorf("%s: status %d", path, status)
		}
	}
	if strings.Contains(s.String(), "players join at") {
		t.Errorf("a link was printed:\n%s", s)
	}
}

//nolint:bodyclose // fetch closes it
func TestThePageItsClientAndTheAssetsAreServed(t *testing.T) {
	s := serve(t, gameWithClient("enabled = true"), host.Options{})
	s.await(`players join at http://127\.0\.0\.1:\d+/"`)
	s.await(`half.png\S* is left out`)
	s.await(`given comes from another build`)
	s.join(host.JoinRequest{Address: s.Addresses().WebSocket})

	page, text := s.fetch("/?name=Ann")
	if policy := page.Header.Get("Content-Security-Policy"); !strings.Contains(text, "client/main.js") ||
		!strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "'unsafe-") {
		t.Errorf("the page has the policy %q and says %.200q", policy, text)
	}
	if again, _ := s.fetch("/", "If-None-Match", page.Header.Get("ETag")); again.StatusCode != http.StatusNotModified {
		t.Errorf("a page that the browser has came again, with %s", again.Status)
	}
	var site struct {
		Client     string
		Production bool
	}
	if _, text := s.fetch("/site.json"); json.Unmarshal([]byte(text), &site) != nil || site.Client != programPath || !site.Production {
		t.Errorf("site.json is %s", text)
	}
	if client, text := s.fetch("/" + programPath); text != program || !client.Uncompressed || !strings.Contains(client.Header.Get("Cache-Control"), "immutable") {
		t.Errorf("the client is %q, with %v", text, client.Header)
	}
	if _, text := s.fetch("/"+programPath, "Accept-Encoding", "identity"); text != program {
		t.Errorf("without compression the client is %q", text)
	}
	if asset, text := s.fetch("/assets/" + hashOf(heroSVG) + ".bin"); text != heroSVG || asset.Header.Get("Content-Type") != "application/octet-stream" ||
		!strings.Contains(asset.Header.Get("Content-Security-Policy"), "sandbox") || !strings.Contains(asset.Header.Get("Cache-Control"), "immutable") {
		t.Errorf("the asset is %q, with %v", text, asset.Header)
	}
	for _, path := range []string{
		"/gamehost.toml", "/assets/hero.svg", "/assets/keys.json", "/assets/%2e%2e/gamehost.toml", "/client/%2e%2e/%2e%2e/gamehost.toml", "/assets/", "/client/",
		"/scripts/server/mode.lua", "/assets/" + hashOf(secretSVG) + ".bin", "/assets/" + hashOf(modeScript) + ".bin", "/assets/" + hashOf(`{"secret": 1}`) + ".bin",
	} {
		if response, text := s.fetch(path); response.StatusCode < 400 || strings.Contains(text, "secret") {
			t.Errorf("%s: %s, %q", path, response.Status, text)
		}
	}

	s.save(map[string]string{"assets/hero.svg": "<svg/>"})
	if report, err := s.Reload(t.Context()); err != nil || !strings.Contains(report, "changed: assets/hero.svg") {
		t.Fatal(report, err)
	}
	if _, text := s.fetch("/assets/" + hashOf("<svg/>") + ".bin"); text != "<svg/>" {
		t.Errorf("the saved asset is %q", text)
	}
	if rooms, _ := s.fetch("/rooms?client=old"); rooms.Header.Get("Gamehost-Build") == "" {
		t.Error("a page of another build is not told so")
	}
	s.await(`page comes from another build`)
}

func TestADamagedClientStopsTheHostWithItsName(t *testing.T) {
	files := gameWithClient("enabled = true")
	files["web/"+programPath+".gz"] = "cut"
	serve(t, files, host.Options{}).awaitEnd(".wasm.gz is damaged; export it again")
}

func TestExportWritesOnlyWhatIsPublicAndKeepsOthersFiles(t *testing.T) {
	s := serve(t, gameWithClient(""), host.Options{})
	game, _ := host.FindGame(s.root)
	settings, _ := config.Load(config.Sources{Root: s.root})
	export := func(dir, server string) error {
		_, err := host.Export(t.Context(), game, settings, host.ExportRequest{Dir: filepath.Join(s.root, dir), Server: server})
		return err
	}
	read := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(s.root, name))
		return string(text)
	}
	s.save(map[string]string{"site/CNAME": "mine", "site/assets/logo.png": "mine", "taken/index.html": "mine", "nearly/client/main.js": "mine"})
	if err := export("site", "wss://play.example.com/arena"); err != nil {
		t.Fatal(err)
	}
	if page := read("site/index.html"); !strings.Contains(page, "wss://play.example.com https://play.example.com\"") ||
		read("site/"+programPath) != program || read("site/assets/"+hashOf(heroSVG)+".bin") != heroSVG {
		t.Errorf("the site lacks something; its page is %.900s", page)
	}
	if assets, _ := fs.Glob(os.DirFS(s.root), "site/assets/*.bin"); len(assets) != 1 {
		t.Errorf("the site has the assets %q", assets)
	}

	s.save(map[string]string{"assets/hero.svg": "<svg/>"})
	if err := export("site", ""); err != nil || read("site/assets/"+hashOf(heroSVG)+".bin") != "" || read("site/assets/"+hashOf("<svg/>")+".bin") == "" {
		t.Errorf("a second export did not replace the first: %v", err)
	}
	for dir, want := range map[string]string{
		"taken": "index.html that no export wrote", "nearly": "client/main.js that no export wrote", ".": "holds the game itself",
		"..": "holds the game itself", "assets/site": "inside the game's assets/", "gamehost.toml": "gamehost.toml",
	} {
		if err := export(dir, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", dir, err, want)
		}
	}
	for _, server := range []string{"127.0.0.1:7780", "https://example.com", "ws://:7780", "ws://0.0.0.0:7780", "ws://a:b@example.com"} {
		if err := export("site", server); err == nil {
			t.Errorf("the server %q was accepted", server)
		}
	}
	for _, name := range []string{"site/CNAME", "site/assets/logo.png", "taken/index.html", "nearly/client/main.js"} {
		if read(name) != "mine" {
			t.Errorf("%s was lost", name)
		}
	}
	if read("nearly/index.html") != "" {
		t.Error("an export that was refused wrote a page")
	}
}
