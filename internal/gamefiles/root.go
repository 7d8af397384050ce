package gamefiles

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// ConfigName is the file that marks a game's root.
const ConfigName = "gamehost.toml"

// FindRoot returns the game folder of a file or folder: the nearest folder at or above it with a
// gamehost.toml, else the parent of the experiences/ or scripts/ that holds it, else its own
// folder. inGame is false in that last case, unless the folder holds an experiences/.
func FindRoot(start string) (root string, inGame bool, err error) {
	dir, err := filepath.Abs(start)
	if err != nil {
		return "", false, pathError(start, err)
	}
	info, err := os.Stat(dir)
	if err != nil {
		return "", false, pathError(start, err)
	}
	if !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	if root, ok := nearest(dir, holdsConfig); ok {
		return root, true, nil
	}
	holdsExperiences := isDir(filepath.Join(dir, experiencesDir))
	if info.IsDir() && holdsExperiences {
		return dir, true, nil
	}
	if holder, ok := nearest(dir, isGameSubfolder); ok {
		return filepath.Dir(holder), true, nil
	}
	return dir, holdsExperiences, nil
}

// Locate returns the folder of an experience or spec file, and the file's path in its snapshots.
func Locate(file string) (Folder, string, error) {
	root, _, err := FindRoot(file)
	if err != nil {
		return Folder{}, "", err
	}
	if isDir(file) {
		return Folder{}, "", fmt.Errorf("%s: this is a folder; name a .lua file in it", file)
	}
	if filepath.Ext(file) != luaExt {
		return Folder{}, "", fmt.Errorf("%s: the name of a Lua file must end in .lua", file)
	}
	absolute, err := filepath.Abs(file)
	if err != nil {
		return Folder{}, "", pathError(file, err)
	}
	relative, err := filepath.Rel(root, absolute)
	if err != nil {
		return Folder{}, "", pathError(file, err)
	}
	folder, path := Folder{Root: root}, filepath.ToSlash(relative)
	if isLone(path) || strings.Contains(path, "/.") || isIgnored(filepath.Base(file)) {
		folder.Lone = path
	}
	return folder, norm.NFC.String(path), nil
}

func nearest(dir string, matches func(dir string) bool) (string, bool) {
	for !matches(dir) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
	return dir, true
}

func holdsConfig(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, ConfigName))
	return err == nil && !info.IsDir()
}

func isGameSubfolder(dir string) bool {
	name := filepath.Base(dir)
	return name == scriptsDir || name == experiencesDir
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// pathError puts the name that the user knows in place of the system call and the absolute path.
func pathError(name string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
