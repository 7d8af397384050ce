// Package level turns maps from the Tiled editor into placed actors and walls.
// A tile is a metre; X runs to the right and Y down the screen, as in Tiled.
package level

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/level/internal/tiled"
)

// Maps holds the maps of one snapshot of a game's files. It never changes, so rooms may share it.
type Maps struct {
	files *gamefiles.Files
	read  map[string]*reading
	// views holds a *display.MapView for each map that has been drawn.
	views sync.Map
}

// reading is what came of a map, and the files that it came from.
type reading struct {
	sources map[string]gamefiles.Hash
	result  *Map
	err     error
}

// readAhead bounds what ReadMaps keeps, in objects and walls. Maps past it are read when they are asked for.
const readAhead = 500_000

// ReadMaps reads a game's maps, on any goroutine. It takes from previous, which may be nil, each map
// whose files are unchanged. What is wrong with a map is reported only when it is asked for.
func ReadMaps(files *gamefiles.Files, previous *Maps) *Maps {
	maps, left := &Maps{files: files, read: map[string]*reading{}}, readAhead
	for _, file := range files.Paths() {
		if left < 0 || !looksLikeMap(files, file) {
			continue
		}
		var r *reading
		if previous != nil {
			r = previous.read[file]
		}
		if r == nil || !r.holdsFor(files) {
			r = read(files, file)
		}
		maps.read[file] = r
		left -= r.cost()
	}
	return maps
}

func looksLikeMap(files *gamefiles.Files, file string) bool {
	extension := strings.ToLower(path.Ext(file))
	content, _ := files.Read(file)
	return extension == ".tmx" || extension == ".tmj" || extension == ".json" && bytes.Contains(content, []byte(`"layers"`))
}

// holdsFor is false after an error, whose text may depend on files that were not opened.
func (r *reading) holdsFor(files *gamefiles.Files) bool {
	for file, hash := range r.sources {
		if now, _ := files.Hash(file); now != hash || files.IsPrivate(file) {
			return false
		}
	}
	return r.err == nil
}

// cost counts a bad map as a large one, since it may have been refused for its size.
func (r *reading) cost() int {
	if r.err != nil {
		return readAhead / 20
	}
	tilesToAnObject := 1000
	if r.result.art != nil {
		tilesToAnObject = 100 // its cells are kept, to be drawn
	}
	return 1 + len(r.result.objects) + len(r.result.walls) + r.result.tiles/tilesToAnObject
}

func read(files *gamefiles.Files, file string) *reading {
	r := &reading{sources: map[string]gamefiles.Hash{}}
	parsed, err := tiled.Read(file, func(file string) ([]byte, error) {
		r.sources[file], _ = files.Hash(file)
		return open(files, file)
	})
	if r.err = err; err == nil {
		r.result, r.err = newMap(file, parsed)
	}
	return r
}

var tiledExtensions = []string{".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj", ".json"}

func open(files *gamefiles.Files, file string) ([]byte, error) {
	if files.IsPrivate(file) {
		return nil, fmt.Errorf("%.200q is in a server/ folder, but clients build the map too; move it out of there", file)
	}
	if content, found := files.Read(file); found {
		return content, nil
	}
	others := slices.DeleteFunc(slices.Clone(files.Paths()), func(other string) bool { return path.Ext(other) == ".lua" })
	var hint string
	if at := slices.IndexFunc(others, func(other string) bool { return strings.EqualFold(path.Base(other), path.Base(file)) }); at >= 0 {
		hint = fmt.Sprintf("; did you mean %q?", others[at])
	} else if !strings.HasPrefix(file, "experiences/") {
		hint = "; maps, tilesets and templates belong under experiences/"
	} else {
		hint = suggest.Hint(file, others)
	}
	// A snapshot holds no other kind of file, so this one may well exist.
	if extension := strings.ToLower(path.Ext(file)); extension != "" && !slices.Contains(tiledExtensions, extension) {
		return nil, fmt.Errorf("%.200q is not a Tiled map, tileset or template, whose names end in one of %s%s",
			file, strings.Join(tiledExtensions, " "), cmp.Or(hint, "; export it in one of those formats"))
	}
	return nil, fmt.Errorf("there is no file %.200q%s", file, hint)
}

// Get returns the map at a path that is relative to the file from.
func (m *Maps) Get(from, relative string) (*Map, error) {
	file, err := tiled.Resolve(from, relative)
	if err != nil {
		return nil, err
	}
	r := m.read[file]
	if r == nil {
		r = read(m.files, file)
	}
	return r.result, r.err
}
