package recording

import (
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// disk keeps the files of a folder within a size.
type disk struct {
	dir     string
	maxSize int64
	// used is the size of the recordings when they were last counted, and all that was written since.
	used    int64
	counted bool
}

var (
	// Only files with names like ours are counted and deleted, so renaming one keeps it.
	ownName   = regexp.MustCompile(`^\d{8}-\d{6}-[\w-]+\.rec$`)
	unfitName = regexp.MustCompile(`[^\w-]+`)
)

// fileName gives names that sort from the oldest to the newest, as "20300101-120000-arena-BCDFGH.rec".
func fileName(started time.Time, label string) string {
	const longest = 80
	label = unfitName.ReplaceAllString(label, "_")
	return started.UTC().Format("20060102-150405-") + label[max(0, len(label)-longest):] + ".rec"
}

// create makes a file that only this user can read, since it holds the server's scripts and players' data.
func (d *disk) create(path string) (*os.File, error) {
	if err := os.MkdirAll(d.dir, 0o755); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// makeRoom reports whether that many more bytes fit, once old recordings have been deleted.
func (d *disk) makeRoom(bytes int64, isOpen func(path string) bool) bool {
	if d.maxSize == 0 {
		return true
	}
	if !d.counted || d.used+bytes > d.maxSize {
		d.prune(bytes, isOpen)
	}
	if d.used+bytes > d.maxSize {
		return false
	}
	d.used += bytes
	return true
}

// prune counts afresh, since a user or another host may have changed the folder.
func (d *disk) prune(needed int64, isOpen func(path string) bool) {
	type file struct {
		path string
		size int64
	}
	var oldestFirst []file
	d.used, d.counted = 0, true
	entries, _ := os.ReadDir(d.dir) // a folder that cannot be read has nothing to delete
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && ownName.MatchString(entry.Name()) {
			oldestFirst = append(oldestFirst, file{filepath.Join(d.dir, entry.Name()), info.Size()})
			d.used += info.Size()
		}
	}
	if d.used+needed <= d.maxSize {
		return
	}
	// It frees a tenth more than it must, or a full folder would be counted at every write.
	for _, f := range oldestFirst {
		if d.used+needed > d.maxSize-d.maxSize/10 && !isOpen(f.path) && os.Remove(f.path) == nil {
			d.used -= f.size
		}
	}
}
