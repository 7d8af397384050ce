package gamefiles

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// Folder is a game on disk: scripts/**/*.lua, the Lua and Tiled files under experiences/, the art and
// sound under assets/, the images that its maps name, and the sheets that its scripts name. Symlinks are followed.
// Names that start with ".", "#" or "~" are left out.
type Folder struct {
	Root string
	// Lone is an experience or spec file elsewhere under Root, as a slash path. Locate sets it.
	Lone string
	// Base is laid under every snapshot: the built-in scripts/std.
	Base *Files
	// NoAssets spares a caller that needs only the code the time that hashing them takes.
	NoAssets bool
}

// clockGrain is the coarsest step of file times in use, FAT's. A file that was read sooner
// than this after a write may be written again without its time changing.
const clockGrain = 2 * time.Second

// stamp is how a file looked on disk when it was read. The zero stamp matches nothing.
type stamp struct{ info fs.FileInfo }

func (s stamp) matches(now fs.FileInfo) bool {
	return s.info != nil && s.info.Size() == now.Size() && s.info.ModTime().Equal(now.ModTime()) &&
		s.info.Mode() == now.Mode() && os.SameFile(s.info, now)
}

// Read takes a snapshot. Files that have not changed on disk since previous, which may be nil,
// are not read again.
func (d Folder) Read(previous *Files) (*Files, error) {
	var w walker
	if err := w.walkFolder(d); err != nil {
		return nil, err
	}
	if err := checkFound(w.files); err != nil {
		return nil, err
	}
	byPath := make(map[string]file, len(w.files))
	for _, found := range w.files {
		path := norm.NFC.String(found.path)
		content := previous.orEmpty().byPath[path]
		if !content.stamp.matches(found.info) {
			var err error
			if content, err = readFile(found); err != nil {
				if err := unlessGone(found.place, err); err != nil {
					return nil, err
				}
				continue
			}
		}
		byPath[path] = content
	}
	files := newFiles(byPath, w.privateByLink()).Over(d.Base)
	if err := files.checkLimits(); err != nil {
		return nil, err
	}
	if d.NoAssets {
		return files, nil
	}
	return w.withAssets(files, previous), nil
}

// Dirs returns the folders on disk in which a change could alter the next snapshot.
// If some cannot be listed it returns those found so far; Read reports why.
func (d Folder) Dirs() []string {
	var w walker
	if w.walkFolder(d) == nil {
		_ = w.walkAssets()
	}
	slices.Sort(w.dirs)
	return slices.Compact(w.dirs)
}

func checkFound(files []foundFile) error {
	var used budget
	spelling := make(map[string]string, len(files))
	for _, found := range files {
		path := norm.NFC.String(found.path)
		if err := checkPath(path); err != nil {
			return err
		}
		if other, ok := spelling[path]; ok && other != found.path {
			return fmt.Errorf("%s: two files have this name, in composed and in decomposed Unicode; remove one of them", path)
		}
		spelling[path] = found.path
		if err := used.add(path, found.info.Size()); err != nil {
			return err
		}
	}
	return nil
}

func readFile(found foundFile) (file, error) {
	settled := time.Since(found.info.ModTime()) > clockGrain
	source, err := os.Open(found.disk)
	if err != nil {
		return file{}, err
	}
	defer source.Close()
	data, err := io.ReadAll(io.LimitReader(source, MaxFileSize+1))
	if err != nil {
		return file{}, err
	}
	content := newSource(found.path, data)
	if settled {
		content.stamp = stamp{found.info}
	}
	return content, nil
}

// privateByLink returns the paths that look public but lead to a private file.
func (w *walker) privateByLink() []string {
	secret := map[string]bool{}
	for _, found := range w.files {
		// Relative, so that a game kept under /srv/server is not private as a whole.
		relative, err := filepath.Rel(w.root, found.disk)
		if err != nil {
			relative = found.disk
		}
		if isPrivateByName(found.path) || isPrivateByName(filepath.ToSlash(relative)) {
			secret[found.disk] = true
		}
	}
	var linked []string
	for _, found := range w.files {
		if secret[found.disk] && !isPrivateByName(found.path) {
			linked = append(linked, norm.NFC.String(found.path))
		}
	}
	return linked
}

// FromFS takes a snapshot of embedded files. at says where fsys lies in the game folder:
// "." for the whole of it, or "scripts", "experiences" or "assets".
func FromFS(fsys fs.FS, at string) (*Files, error) {
	contents := map[string][]byte{}
	var assets []string
	var used budget
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() {
			if isIgnored(entry.Name()) {
				return fs.SkipDir
			}
			return nil
		}
		inGame := path.Join(at, name)
		top, _, _ := strings.Cut(inGame, "/")
		if isInAssets(inGame) && !isIgnored(entry.Name()) {
			assets = append(assets, inGame)
		}
		isSource := top == experiencesDir && isScriptOrMap(name) || top == scriptsDir && isScript(name) || inGame == StandardText
		if isIgnored(entry.Name()) || !isSource {
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if err := used.add(inGame, info.Size()); err != nil {
			return err
		}
		data, err := fs.ReadFile(fsys, name)
		contents[inGame] = append([]byte{}, data...)
		return err
	})
	if err != nil {
		return nil, err
	}
	sources, err := New(contents)
	if err != nil {
		return nil, err
	}
	c := newCollector(sources)
	add := func(inGame string) {
		if name, inside := strings.CutPrefix(inGame, at+"/"); inside || at == "." {
			c.addEmbedded(fsys, name, norm.NFC.String(inGame))
		}
	}
	for _, inGame := range assets {
		add(inGame)
	}
	c.addMapImages(add)
	c.addTables(func(table tableName) (file, bool) {
		name, inside := strings.CutPrefix(table.file, at+"/")
		data, err := fs.ReadFile(fsys, name)
		if err != nil || !inside && at != "." {
			return file{}, false
		}
		return newTable(table, data), true
	})
	return c.files(), nil
}

func (c *collector) addEmbedded(fsys fs.FS, name, inGame string) {
	// Links are not followed, since an fs.FS cannot say where one leads.
	info, err := fs.Lstat(fsys, name)
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	c.add(inGame, info.Size(), func() file {
		content, err := fs.ReadFile(fsys, name)
		if err != nil {
			return file{unfit: err}
		}
		return newAsset(inGame, content, func() (io.ReadCloser, error) { return fsys.Open(name) })
	})
}
