package tests

import (
	"cmp"
	"log/slog"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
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

var (
	codeBlock       = regexp.MustCompile("(?s)```.*?```")
	markdownLink    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	markdownHeading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnAnchor   = regexp.MustCompile(`[^\w\- ]`)
)

// anchorsOf returns the anchors that GitHub gives a page's headings.
func anchorsOf(page string) (anchors []string) {
	for _, heading := range markdownHeading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	noError(t, err)
	for _, page := range append(pages, "../README.md") {
		for _, link := range markdownLink.FindAllStringSubmatch(codeBlock.ReplaceAllString(readText(t, page), ""), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor := link[2]; anchor != "" && !slices.Contains(anchorsOf(readText(t, target)), anchor) {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
	}
}

func TestTheArchitecturePagesNameEveryPackage(t *testing.T) {
	pages := readText(t, "../docs/architecture.md") + readText(t, "../docs/replication-internals.md")
	packages, err := exec.Command("go", "list", "-e", module+"...").Output()
	noError(t, err)
	for pkg := range strings.FieldsSeq(string(packages)) {
		name := path.Base(pkg)
		if pkg+"/" != module && !strings.Contains(pages, "`"+name+"`") && !strings.Contains(pages, "/"+name+"`") {
			t.Errorf("%s is not in the table of packages", pkg)
		}
	}
}
