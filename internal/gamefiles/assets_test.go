package gamefiles

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"
)

const (
	svg         = `<svg xmlns="http://www.w3.org/2000/svg"><circle r="4"/></svg>`
	spriteSheet = `{"frames": [], "meta": {"image": "hero.png"}}`
)

func pngOf(width int) string {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, 1)))
	return encoded.String()
}

func wavOf(size int) string { return "RIFF\x00\x00\x00\x00WAVE" + strings.Repeat("x", size-12) }

func save(t testing.TB, root string, files map[string]string) string {
	t.Helper()
	for path, content := range files {
		disk, long := filepath.Join(root, path), time.Now().Add(-time.Hour)
		if err := errors.Join(os.MkdirAll(filepath.Dir(disk), 0o755), os.WriteFile(disk, []byte(content), 0o644), os.Chtimes(disk, long, long)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func wantAssets(t *testing.T, files *Files, want ...string) {
	t.Helper()
	if got := slices.Sorted(maps.Keys(files.Assets())); !slices.Equal(got, want) {
		t.Errorf("the assets are %q, want %q; left out: %q", got, want, files.AssetProblems())
	}
}

// everyWay takes a snapshot of the same files from a disk, from an fs.FS and from memory.
func everyWay(t *testing.T, contents map[string]string, check func(*testing.T, *Files)) {
	root := save(t, t.TempDir(), contents)
	t.Run("disk", func(t *testing.T) { check(t, read(t, Folder{Root: root}, nil)) })
	t.Run("embedded", func(t *testing.T) {
		files, err := FromFS(os.DirFS(root), ".")
		must(t, err)
		check(t, files)
	})
	t.Run("memory", func(t *testing.T) {
		inMemory := map[string][]byte{}
		for path, content := range contents {
			inMemory[path] = []byte(content)
		}
		files, err := New(inMemory)
		must(t, err)
		check(t, files)
	})
}

func TestOnlyArtAndSoundAreAssets(t *testing.T) {
	everyWay(t, map[string]string{
		"assets/hero.PNG": pngOf(2), "assets/hero.json": "\xEF\xBB\xBF" + spriteSheet, "assets/ui/" + norm.NFD.String("é.svg"): svg, "assets/hit.wav": wavOf(20),
		"assets/style.css": "", "assets/renderer.js": "export {}", "assets/a.woff2": "wOF2",
		"assets/keys.json": `{"secret": 1}`, "assets/other.js": "1", "assets/ui/style.css": "a{}", "assets/notes.txt": "x",
		"assets/Server/answer.png": pngOf(3), "experiences/unnamed.png": pngOf(4), "gamehost.toml": "x",
	}, func(t *testing.T, files *Files) {
		wantAssets(t, files, "assets/a.woff2", "assets/hero.PNG", "assets/hero.json", "assets/hit.wav", "assets/renderer.js", "assets/style.css", "assets/ui/é.svg")
		if problems := files.AssetProblems(); len(problems) > 0 {
			t.Errorf("problems: %q", problems)
		}
		if content, err := files.ReadAsset("assets/ui/é.svg"); err != nil || string(content) != svg {
			t.Errorf("read %q, %v", content, err)
		}
		if files.Has("assets/keys.json") || files.Has("assets/hero.json") || slices.Contains(files.Paths(), "assets/hero.json") {
			t.Errorf("an asset's file counts as a source: %q", files.Paths())
		}
	})
}

func TestTheImagesThatMapsNameAreAssets(t *testing.T) {
	contents := map[string]string{
		"experiences/maps/a.tmx": `<?xml version="1.0" encoding="UTF-8"?><map><tileset><image source="art\wall.png"/></tileset>
			<image source="../../gamehost.toml"/><image source="../../../up.png"/><image source="C:/art/x.png"/>
			<image source="../server/plan.png"/><image source="../../.git/x.png"/><image source="gone.png"/></map>`,
		"experiences/maps/b.tsj":   `{"tilewidth": 8, "tiles": [{"image": "../../art/tree.svg"}]}`,
		"experiences/maps/c.json":  `{"tilewidth": 8, "layers": [{"layers": [{"image": "sky.png"}]}]}`,
		"experiences/data.json":    `{"image": "secret.png"}`,
		"experiences/server/d.tmx": `<map><image source="../secret.png"/></map>`,
		"art/tree.svg":             svg, "gamehost.toml": svg, ".git/x.png": svg,
	}
	for _, path := range []string{"maps/art/wall.png", "maps/sky.png", "secret.png", "server/plan.png"} {
		contents["experiences/"+path] = pngOf(2)
	}
	everyWay(t, contents, func(t *testing.T, files *Files) {
		wantAssets(t, files, "art/tree.svg", "experiences/maps/art/wall.png", "experiences/maps/sky.png")
		for path, want := range map[string]string{
			"gamehost.toml": "not PNG", "../up.png": "outside", "C:/art/x.png": "outside", "experiences/server/plan.png": "server/",
			".git/x.png": "hidden", "experiences/maps/gone.png": "experiences/maps/a.tmx names this image, but there is no such file",
		} {
			if got := files.AssetProblems()[path]; !strings.Contains(got, want) {
				t.Errorf("%s: the problem is %q, want %q", path, got, want)
			}
		}
	})
}

func TestAMapFindsItsImageInAnyLetterCaseAndUnicodeForm(t *testing.T) {
	root := save(t, t.TempDir(), map[string]string{
		"solo.lua": "", "a.tmx": `<map><image source="art/é.png"/></map>`, "Art/" + norm.NFD.String("É.PNG"): pngOf(2), "photo.png": pngOf(3), "assets/b.svg": svg,
	})
	files := read(t, Folder{Root: root, Lone: "solo.lua"}, nil)
	wantAssets(t, files, "art/é.png", "assets/b.svg")
	if !slices.ContainsFunc(files.ImageDirs(), func(dir string) bool { return strings.EqualFold(filepath.Base(dir), "art") }) {
		t.Errorf("the image's folder is not among %q", files.ImageDirs())
	}
}

func TestALinkMakesNothingPublic(t *testing.T) {
	top := save(t, t.TempDir(), map[string]string{
		"game/gamehost.toml": svg, "game/saves.db": svg, "game/scripts/server/plan.svg": svg, "game/assets/own.svg": svg,
		"vault/key.svg": svg, "shared/tree.svg": svg, "game/experiences/a.tmx": `<map><image source="door/plan.svg"/></map>`,
	})
	root := filepath.Join(top, "game")
	for name, target := range map[string]string{
		"assets/config.svg": "../gamehost.toml", "assets/save.svg": "../saves.db", "assets/plan.svg": "../scripts/server/plan.svg",
		"assets/folder": "../scripts/server", "experiences/server": "../../vault", "assets/vault": "../../vault",
		"assets/shared": "../../shared", "experiences/door": "../scripts/server",
	} {
		link(t, root, name, target)
	}
	wantAssets(t, read(t, Folder{Root: root}, nil), "assets/own.svg", "assets/shared/tree.svg")
}

func TestADamagedOrOversizeAssetIsLeftOutWithItsReason(t *testing.T) {
	var photo bytes.Buffer
	must(t, jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 9, 9)), nil))
	cases := map[string][2]string{
		"empty.png": {"", "empty"}, "half.png": {pngOf(9)[:50], "cut short"}, "half.jpg": {photo.String()[:photo.Len()-9], "cut short"},
		"half.svg": {svg[:len(svg)-6], "cut short"}, "half.json": {spriteSheet[:20], "cut short"}, "half.webp": {"RIFF\xff\x00\x00\x00WEBP", "cut short"},
		"text.png": {"hello", "not PNG"}, "text.ogg": {"hello", "not WAV"}, "text.ttf": {"hello", "not a TrueType"},
		"lfs.mp3": {"version https://git-lfs.github.com/spec/v1", "git lfs pull"}, "wide.png": {pngOf(MaxImageSide + 1), "8193 by 1"},
		"long.wav": {wavOf(MaxAssetSize + 1), "limit of 32 MiB"},
	}
	contents := map[string]string{"assets/photo.png": photo.String()}
	for name, c := range cases {
		contents["assets/"+name] = c[0]
	}
	everyWay(t, contents, func(t *testing.T, files *Files) {
		wantAssets(t, files, "assets/photo.png")
		for name, c := range cases {
			if got := files.WhyNoAsset(name, Image); !strings.Contains(got, c[1]) {
				t.Errorf("%s: %q, want %q", name, got, c[1])
			}
		}
		if got := len(files.NewAssetProblems(nil)); got != len(cases) || len(files.NewAssetProblems(files)) > 0 {
			t.Errorf("%d new problems, want %d", got, len(cases))
		}
	})
}

func TestTooManyAssetsLeaveTheGameRunning(t *testing.T) {
	contents := map[string][]byte{"scripts/a.lua": {}}
	for i := range MaxFiles + 1 {
		contents[fmt.Sprintf("assets/%05d.svg", i)] = []byte(svg)
	}
	files, err := New(contents)
	must(t, err)
	held, err := Unpack(files.Pack(nil), nil)
	must(t, err)
	if len(held.Assets()) != MaxAssets || len(files.AssetProblems()) != MaxFiles+1-MaxAssets {
		t.Errorf("%d assets and %d problems", len(held.Assets()), len(files.AssetProblems()))
	}
}

func TestAPackCarriesTheManifestAndNoBytes(t *testing.T) {
	first, err := New(map[string][]byte{"assets/a.wav": []byte(wavOf(1 << 20)), "assets/b.svg": []byte(svg), "assets/c.svg": []byte(svg)})
	must(t, err)
	second, err := first.With(map[string][]byte{"assets/a.wav": []byte(wavOf(99)), "assets/b.svg": nil, "assets/c.svg": []byte("<svg")})
	must(t, err)
	held, err := Unpack(first.Pack(nil), nil)
	must(t, err)
	if size := len(first.Pack(nil)); size > 300 || !maps.Equal(held.Assets(), first.Assets()) || held.Assets()["assets/a.wav"].Size != 1<<20 {
		t.Errorf("a pack of %d bytes gave %v", size, held.Assets())
	}
	held, err = Unpack(second.Pack(first), held)
	must(t, err)
	wantAssets(t, held, "assets/a.wav")
	if _, err := held.ReadAsset("assets/a.wav"); !errors.Is(err, ErrNotFound) || held.Assets()["assets/a.wav"].Size != 99 {
		t.Errorf("a client has %v, and read an asset with %v", held.Assets(), err)
	}
}

func TestAFileThatChangedNeverArrivesWholeUnderItsOldHash(t *testing.T) {
	const size = 2 * heldAssetSize
	root := save(t, t.TempDir(), map[string]string{"assets/long.wav": wavOf(size), "assets/small.svg": svg})
	files := read(t, Folder{Root: root}, nil)
	for _, now := range []string{wavOf(size-1) + "y", wavOf(size / 2)} {
		save(t, root, map[string]string{"assets/long.wav": now, "assets/small.svg": "<svg"})
		var sent bytes.Buffer
		if err := files.CopyAsset(&sent, "assets/long.wav"); !errors.Is(err, ErrAssetChanged) || sent.Len() >= size {
			t.Errorf("sent %d bytes, and %v", sent.Len(), err)
		}
	}
	if content, err := files.ReadAsset("assets/small.svg"); string(content) != svg {
		t.Errorf("the small asset is now %q, %v", content, err)
	}
}

func TestAMissingAssetIsAnsweredWithWhatWasMeant(t *testing.T) {
	files, err := New(map[string][]byte{"assets/ui/Coin.PNG": []byte(svg), "assets/é.svg": []byte(svg), "assets/hero.png": []byte(svg), "assets/hit.wav": []byte(wavOf(12))})
	must(t, err)
	for name, want := range map[string]string{
		`ui\Coin.PNG`: "", norm.NFD.String("é.svg"): "",
		"ui/coin.png":     `there is no file "assets/ui/coin.png"; letter case matters; did you mean "ui/Coin.PNG"?`,
		"assets/hero.png": `there is no file "assets/assets/hero.png"; did you mean "hero.png"?`,
		"hero":            `there is no file "assets/hero"; did you mean "hero.png"?`,
		"hreo.png":        `there is no file "assets/hreo.png"; did you mean "hero.png"?`,
		"hit.wav":         `"hit.wav" is a sound, and an image is needed here`,
	} {
		if got := files.WhyNoAsset(name, Image, Sheet); got != want {
			t.Errorf("%s: %q, want %q", name, got, want)
		}
	}
}

// BenchmarkSnapshotWithAssets reads a game with 500 MiB of assets: 1,000 of 100 KiB and 40 of 10 MiB.
func BenchmarkSnapshotWithAssets(b *testing.B) {
	folder := Folder{Root: b.TempDir()}
	for i := range 1040 {
		size := 100 << 10
		if i >= 1000 {
			size = 10 << 20
		}
		save(b, folder.Root, map[string]string{fmt.Sprintf("assets/%d.wav", i): wavOf(size + i)})
	}
	first, _ := folder.Read(nil)
	for name, previous := range map[string]*Files{"first": nil, "again": first} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if files, err := folder.Read(previous); err != nil || len(files.Assets()) != 1040 {
					b.Fatal(err)
				}
			}
		})
	}
}
