package gamefiles

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gamehost/gamehost/internal/sheet"
)

// maxVisited stops a walk that a symlink has led into something huge.
const maxVisited = 10 * MaxFiles

var tiledExts = []string{".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj"}

func isScript(name string) bool { return path.Ext(name) == luaExt }
func isTiled(name string) bool  { return slices.Contains(tiledExts, strings.ToLower(path.Ext(name))) }
func isMap(name string) bool    { return isTiled(name) || strings.EqualFold(path.Ext(name), ".json") }

func isScriptOrMap(name string) bool { return isScript(name) || isMap(name) }

// isIgnored matches hidden files and editors' lock files. Their backups fail by extension.
func isIgnored(name string) bool { return strings.IndexAny(name, ".#~") == 0 }

// IsGameFile reports whether a file of this base name could be part of a snapshot.
func IsGameFile(name string) bool {
	return !isIgnored(name) && (isScriptOrMap(name) || KindOf(name) != "" || sheet.IsFile(name))
}

// place is a file or folder by its path in the game and its path on disk after symlinks.
type place struct{ path, disk string }

func (p place) child(name string) place {
	return place{path.Join(p.path, name), filepath.Join(p.disk, filepath.FromSlash(name))}
}

type foundFile struct {
	place
	info fs.FileInfo
}

// walker lists a folder's files without reading them.
type walker struct {
	root    string // after symlinks
	files   []foundFile
	dirs    []string // on disk: wherever a change could alter the result
	open    []string // the folders that are being walked, outermost first
	visited int
	// privateDisk is where the links that are private by name lead.
	privateDisk []string
}

func (w *walker) walkFolder(folder Folder) error {
	var err error
	if w.root, err = filepath.Abs(folder.Root); err == nil {
		w.root, err = filepath.EvalSymlinks(w.root)
	}
	if err != nil {
		return pathError(folder.Root, err)
	}
	w.dirs = append(w.dirs, w.root)
	root := place{".", w.root}
	if err := w.visit(root.child(scriptsDir), isScript); err != nil {
		return err
	}
	if err := w.visit(root.child(experiencesDir), isScriptOrMap); err != nil {
		return err
	}
	if folder.Lone == "" {
		return nil
	}
	return w.walkLone(root, folder.Lone)
}

// walkLone takes the file, the Tiled files beside it and its maps/ folder. Its folder may be a
// home directory, so nothing else is entered, and .json files beside it are not sent to players.
func (w *walker) walkLone(root place, lone string) error {
	dir := root.child(path.Dir(lone))
	disk, err := filepath.EvalSymlinks(dir.disk)
	if err != nil {
		return unlessGone(dir, err)
	}
	dir.disk = disk
	w.dirs = append(w.dirs, disk)
	if err := w.visit(dir.child(path.Base(lone)), isScript); err != nil || IsSpec(lone) || !isLone(lone) {
		return err
	}
	entries, err := os.ReadDir(disk)
	if err != nil {
		return unlessGone(dir, err)
	}
	for _, entry := range entries {
		if name := entry.Name(); name == "maps" || isTiled(name) && !isIgnored(name) {
			if err := w.visit(dir.child(name), isMap); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *walker) visit(at place, wanted func(name string) bool) error {
	info, err := os.Lstat(at.disk)
	// Windows reports a junction as irregular.
	if err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
		at.disk, info, err = w.follow(at.disk)
		if err == nil && (isPrivateByName(at.path) || info.IsDir() && isPrivateByName(at.path+"/")) {
			w.privateDisk = append(w.privateDisk, at.disk)
		}
	}
	switch {
	case err != nil:
		return unlessGone(at, err)
	case info.IsDir():
		return w.walkDir(at, wanted)
	case info.Mode().IsRegular() && wanted(at.path):
		w.files = append(w.files, foundFile{at, info})
	}
	return nil
}

func (w *walker) follow(link string) (string, fs.FileInfo, error) {
	info, err := os.Stat(link)
	if err != nil {
		// The target may come back, so its folder is still worth watching.
		if target, err := os.Readlink(link); err == nil {
			if !filepath.IsAbs(target) {
				target = filepath.Join(filepath.Dir(link), target)
			}
			if dir, err := filepath.EvalSymlinks(filepath.Dir(target)); err == nil {
				w.dirs = append(w.dirs, dir)
			}
		}
		return "", nil, err
	}
	target, err := filepath.EvalSymlinks(link)
	if err == nil && !info.IsDir() {
		w.dirs = append(w.dirs, filepath.Dir(target))
	}
	return target, info, err
}

func (w *walker) walkDir(dir place, wanted func(name string) bool) error {
	// A link to a folder that holds the link is a loop; the files are reached without it.
	if slices.ContainsFunc(w.open, func(open string) bool { return holds(dir.disk, open) }) {
		return nil
	}
	w.open = append(w.open, dir.disk)
	defer func() { w.open = w.open[:len(w.open)-1] }()
	w.dirs = append(w.dirs, dir.disk)
	entries, err := os.ReadDir(dir.disk)
	if err != nil {
		return unlessGone(dir, err)
	}
	if w.visited += len(entries); w.visited > maxVisited {
		return fmt.Errorf("%s: the game's folders hold more than the limit of %d entries", dir.path, maxVisited)
	}
	for _, entry := range entries {
		if isIgnored(entry.Name()) || entry.Type().IsRegular() && !wanted(entry.Name()) {
			continue
		}
		if err := w.visit(dir.child(entry.Name()), wanted); err != nil {
			return err
		}
	}
	return nil
}

func holds(outer, inner string) bool {
	relative, err := filepath.Rel(outer, inner)
	return err == nil && filepath.IsLocal(relative)
}

// unlessGone drops the error for what was deleted meanwhile, and for links that lead nowhere.
func unlessGone(at place, err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ELOOP) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return pathError(at.path, err)
}
