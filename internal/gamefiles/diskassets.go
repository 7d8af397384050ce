package gamefiles

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// Small assets stay in memory, so that a room whose reload failed can still serve the version that it
// runs. The rest are read from the disk for each request.
const (
	heldAssetSize = 1 << 20
	heldTotal     = 32 << 20
)

// diskAssets reads the assets of a Folder.
type diskAssets struct {
	*collector
	walker   *walker
	previous *Files
	// seen is the next snapshot's memory of the disk, by the path in the game.
	seen map[string]file
	held int64
	// listings are the names in the folders that were searched for a map's images.
	listings map[string][]string
}

// withAssets returns sources, which w has just found, with the folder's assets.
func (w *walker) withAssets(sources, previous *Files) *Files {
	d := diskAssets{
		collector: newCollector(sources), walker: w, previous: previous.orEmpty(),
		seen: map[string]file{}, listings: map[string][]string{},
	}
	w.files, w.dirs = nil, nil
	if err := w.walkAssets(); err != nil {
		d.leftOut[AssetsDir] = err.Error()
	}
	for _, found := range w.files {
		if isInAssets(found.path) {
			d.addFound(found)
		}
	}
	w.dirs = nil
	d.addMapImages(d.findImage)
	d.addTables(d.findTable)
	files := d.files()
	files.seen, files.imageDirs = d.seen, w.dirs
	return files
}

func (w *walker) walkAssets() error {
	return w.visit(place{".", w.root}.child(AssetsDir), func(name string) bool { return KindOf(name) != "" })
}

func (d *diskAssets) addFound(found foundFile) {
	path := norm.NFC.String(found.path)
	d.add(path, found.info.Size(), func() file {
		if err := d.walker.checkTarget(found); err != nil {
			return file{unfit: err}
		}
		asset := d.previous.seen[path]
		if !asset.stamp.matches(found.info) {
			asset = readAsset(found, found.info.Size() <= heldAssetSize && d.held < heldTotal)
		}
		if found.info.Size() <= heldAssetSize {
			d.held += found.info.Size()
		}
		d.seen[path] = asset
		return asset
	})
}

// checkTarget keeps a symlink from making public what is not.
func (w *walker) checkTarget(found foundFile) error {
	if w.leadsToPrivate(found) {
		return errors.New("it is a link into a server/ folder")
	}
	if KindOf(filepath.Base(found.disk)) != KindOf(found.path) {
		return errors.New("it is a link to another kind of file")
	}
	return nil
}

func (w *walker) leadsToPrivate(found foundFile) bool {
	relative, err := filepath.Rel(w.root, found.disk)
	if err != nil {
		relative = found.disk
	}
	return isPrivateByName(filepath.ToSlash(relative)) || slices.ContainsFunc(w.privateDisk, func(private string) bool { return holds(private, found.disk) })
}

func readAsset(found foundFile, hold bool) file {
	settled := time.Since(found.info.ModTime()) > clockGrain
	open := opener(func() (io.ReadCloser, error) { return os.Open(found.disk) })
	content := make([]byte, found.info.Size())
	source, err := open()
	if err == nil {
		defer source.Close()
		_, err = io.ReadFull(source, content)
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return file{unfit: inner.Err}
	} else if err != nil {
		return file{unfit: errCutShort}
	}
	if hold {
		open = openBytes(content)
	}
	asset := newAsset(found.path, content, open)
	if settled {
		asset.stamp = stamp{found.info}
	}
	return asset
}

func (d *diskAssets) findImage(image string) {
	if found, ok := d.find(image); ok {
		d.addFound(found)
	}
}

// find looks for a file one folder at a time, and takes a name in any letter case or Unicode form.
// Tiled does so on Windows and macOS, and the game must look the same from a Linux server.
func (d *diskAssets) find(path string) (foundFile, bool) {
	disk := d.walker.root
	for name := range strings.SplitSeq(path, "/") {
		spelled, found := d.spelling(disk, name)
		if !found {
			return foundFile{}, false
		}
		var err error
		if disk, _, err = d.walker.follow(filepath.Join(disk, spelled)); err != nil {
			return foundFile{}, false
		}
	}
	info, err := os.Stat(disk)
	return foundFile{place{path, disk}, info}, err == nil && info.Mode().IsRegular()
}

func (d *diskAssets) spelling(dir, name string) (string, bool) {
	names, listed := d.listings[dir]
	if !listed {
		entries, err := os.ReadDir(dir)
		if err == nil {
			d.walker.dirs = append(d.walker.dirs, dir)
		}
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		d.listings[dir] = names
	}
	if _, exact := slices.BinarySearch(names, name); exact {
		return name, true
	}
	for _, other := range names {
		if strings.EqualFold(norm.NFC.String(other), name) {
			return other, true
		}
	}
	return "", false
}

// ImageDirs returns the folders on disk that lead to the images of the snapshot's maps, and to its sheets.
// Folder.Dirs lacks them, since it reads no file.
func (f *Files) ImageDirs() []string { return slices.Clone(f.orEmpty().imageDirs) }
