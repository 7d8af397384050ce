package tests

import (
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/config"
)

var exampleBlock = regexp.MustCompile("(?ms)^```(?:(?:lua\n--|csv\n#) ((?:scripts|experiences)/\\S+)|prints)\n(.*?)^```")

// TestDocExamples plays each example that ends in a "prints" block: the Lua and CSV blocks before it that name their files.
func TestDocExamples(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := 0
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		files := fstest.MapFS{}
		for _, block := range exampleBlock.FindAllStringSubmatch(string(text), -1) {
			if path := block[1]; path != "" {
				files[path] = &fstest.MapFile{Data: []byte(block[2])}
				continue
			}
			examples++
			t.Run(filepath.Base(page)+"/"+strconv.Itoa(examples), func(t *testing.T) {
				if got := play(t, files); got != block[2] {
					t.Errorf("it prints:\n%sand the page says:\n%s", got, block[2])
				}
			})
			files = fstest.MapFS{}
		}
	}
	if examples == 0 {
		t.Error("found no example")
	}
}

func play(t *testing.T, files fstest.MapFS) string {
	t.Helper()
	game, err := host.EmbeddedGame(files, "")
	if err != nil {
		t.Fatal(err)
	}
	settings, output := config.Default(), &strings.Builder{}
	settings.Mode = config.ModeStandalone
	h, err := host.New(game, settings, host.Options{Output: output, Log: slog.New(slog.NewTextHandler(t.Output(), nil))})
	if err == nil {
		err = h.RunFrames(t.Context(), 90)
	}
	if err != nil {
		t.Fatal(err)
	}
	return output.String()
}
