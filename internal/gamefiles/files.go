// Package gamefiles holds a game folder in memory. One snapshot is one generation
// of a game's code, on the server and on its clients.
package gamefiles

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/gamehost/gamehost/internal/sheet"
)

// Hash identifies the content of a file, or of a whole snapshot.
type Hash [sha256.Size]byte

// String returns a short form for logs.
func (h Hash) String() string { return hex.EncodeToString(h[:6]) }

// Files is an immutable snapshot, safe to share between goroutines. Its paths are relative to the
// game's root, with slashes, in composed Unicode: "scripts/arena/hero.lua". A nil *Files is empty.
// It knows its assets by their hashes alone, and Paths, Read, Hash and Has leave them out; see Assets.
type Files struct {
	byPath map[string]file
	paths  []string // sorted
	// linked lists the paths that are private though their names are not: symlinks to private files, and sheets
	// that no public script names. Public keeps the names, since a client could not otherwise tell which modules to skip.
	linked []string
	// packs holds what Pack has made, by the Digest of since: one for each generation that a room still runs.
	packs sync.Map

	// leftOut says, by path, why a file is not an asset. It never reaches a client.
	leftOut  map[string]string
	listOnce sync.Once
	listed   manifest
	// Only a snapshot of a Folder has these: each asset as it was read, fit or not, and the result of ImageDirs.
	seen      map[string]file
	imageDirs []string
}

type file struct {
	data  []byte
	hash  Hash
	stamp stamp
	// images are those that a Tiled file names, as it spells them.
	images []string
	// tables are the sheets that a script names. LeadsToPrivate marks a sheet that is a link into a server/ folder.
	tables         []tableName
	leadsToPrivate bool
	// An asset's data is only a stand-in, and open gives the real bytes. Unfit is why it cannot be sent.
	open  opener
	unfit error
}

func newFile(data []byte) file { return file{data: data, hash: sha256.Sum256(data)} }

func newFiles(byPath map[string]file, linked []string) *Files {
	return &Files{
		byPath: byPath,
		paths:  slices.Sorted(maps.Keys(byPath)),
		linked: slices.Compact(slices.Sorted(slices.Values(linked))),
	}
}

var empty Files

func (f *Files) orEmpty() *Files {
	if f == nil {
		return &empty
	}
	return f
}

// New makes a snapshot of the given paths and contents.
func New(contents map[string][]byte) (*Files, error) { return empty.With(contents) }

// Paths returns every path, sorted.
func (f *Files) Paths() []string {
	f = f.orEmpty()
	return slices.DeleteFunc(slices.Clone(f.paths), func(path string) bool { return f.byPath[path].isAsset() })
}

func (f *Files) source(path string) (file, bool) {
	found, ok := f.orEmpty().byPath[norm.NFC.String(path)]
	if !ok || found.isAsset() {
		return file{}, false
	}
	return found, true
}

// Read returns a file's bytes as they were saved. The caller must not change them.
func (f *Files) Read(path string) ([]byte, bool) {
	found, ok := f.source(path)
	return found.data, ok
}

// Hash returns the hash of a file's content.
func (f *Files) Hash(path string) (Hash, bool) {
	found, ok := f.source(path)
	return found.hash, ok
}

// Has reports whether the snapshot holds path.
func (f *Files) Has(path string) bool {
	_, ok := f.Hash(path)
	return ok
}

// Digest identifies the whole snapshot: its paths, their contents, and which are private.
func (f *Files) Digest() Hash {
	f = f.orEmpty()
	sum := sha256.New()
	for _, path := range f.paths {
		hash := f.byPath[path].hash
		sum.Write([]byte(path + "\x00"))
		sum.Write(hash[:])
	}
	for _, path := range f.linked {
		sum.Write([]byte("\x00" + path))
	}
	return Hash(sum.Sum(nil))
}

// With returns a snapshot with the changes made. A nil content deletes the file.
func (f *Files) With(changes map[string][]byte) (*Files, error) {
	f = f.orEmpty()
	byPath := make(map[string]file, len(f.byPath)+len(changes))
	maps.Copy(byPath, f.byPath)
	linked := slices.Clone(f.linked)
	assets, sheets := map[string][]byte{}, map[string][]byte{}
	for _, given := range slices.Sorted(maps.Keys(changes)) {
		path := norm.NFC.String(given)
		if err := checkPath(path); err != nil {
			return nil, err
		}
		switch data := bytes.Clone(changes[given]); {
		case sheet.IsFile(path):
			maps.DeleteFunc(byPath, func(other string, _ file) bool { return sheetFileOf(other) == path })
			if data != nil {
				sheets[path] = data
				byPath[path] = newTable(tableName{file: path}, data)
			}
		case data == nil:
			delete(byPath, path)
			linked = slices.DeleteFunc(linked, func(p string) bool { return p == path })
		case isInAssets(path):
			delete(byPath, path)
			assets[path] = data
		default:
			byPath[path] = newSource(path, data)
		}
	}
	next := newFiles(byPath, linked)
	if err := next.checkLimits(); err != nil {
		return nil, err
	}
	c := newCollector(next)
	maps.Copy(c.leftOut, f.leftOut)
	for given := range changes {
		delete(c.leftOut, norm.NFC.String(given))
	}
	add := func(path string, data []byte) {
		c.add(path, int64(len(data)), func() file { return newAsset(path, data, openBytes(data)) })
	}
	for _, path := range slices.Sorted(maps.Keys(assets)) {
		add(path, assets[path])
	}
	c.addTables(func(name tableName) (file, bool) {
		if data, given := sheets[name.file]; given {
			return newTable(name, data), true
		}
		return file{}, false
	})
	c.addMapImages(func(path string) {
		if data, given := next.Read(path); given {
			delete(c.byPath, path)
			add(path, data)
		}
	})
	return c.files(), nil
}

// Over returns f laid over base, as a game lies over the built-in scripts/std.
// Where both have a path, f wins.
func (f *Files) Over(base *Files) *Files {
	f, base = f.orEmpty(), base.orEmpty()
	byPath := make(map[string]file, len(f.byPath)+len(base.byPath))
	maps.Copy(byPath, base.byPath)
	maps.Copy(byPath, f.byPath)
	both := newFiles(byPath, slices.Concat(f.linked, base.linked))
	both.leftOut = map[string]string{}
	maps.Copy(both.leftOut, base.leftOut)
	maps.Copy(both.leftOut, f.leftOut)
	maps.DeleteFunc(both.leftOut, func(path, _ string) bool { return byPath[path].isAsset() })
	return both
}

// Filter returns the files whose paths keep accepts.
func (f *Files) Filter(keep func(path string) bool) *Files {
	f = f.orEmpty()
	byPath := maps.Clone(f.byPath)
	maps.DeleteFunc(byPath, func(path string, _ file) bool { return !keep(path) })
	return newFiles(byPath, f.linked)
}

// Diff returns the sorted paths that were added, removed or changed, or that became private or public.
// Assets count, also those that are left out for a new reason.
func Diff(before, after *Files) []string {
	before, after = before.orEmpty(), after.orEmpty()
	var paths []string
	for _, path := range after.paths {
		old, ok := before.byPath[path]
		if !ok || old.hash != after.byPath[path].hash || before.isLinked(path) != after.isLinked(path) {
			paths = append(paths, path)
		}
	}
	for _, path := range before.paths {
		if _, ok := after.byPath[path]; !ok {
			paths = append(paths, path)
		}
	}
	for path, problem := range after.leftOut {
		if before.leftOut[path] != problem {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
