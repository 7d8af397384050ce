package gamefiles

import (
	"fmt"
	"io/fs"
	"strings"
	"unicode"
)

// The limits on a snapshot, wherever it comes from.
const (
	MaxFileSize   = 16 << 20
	MaxTotalSize  = 128 << 20
	MaxFiles      = 20_000
	MaxPathLength = 512
)

// The limits on assets. One that is past them is left out, and the game still runs.
const (
	MaxAssetSize   = 32 << 20
	MaxAssetsTotal = 1 << 30
	MaxAssets      = 10_000
	MaxImageSide   = 8192
)

// budget counts files against the limits as they arrive, before their bytes are read.
type budget struct {
	files int
	bytes int64
}

func (b *budget) add(path string, size int64) error {
	b.files++
	b.bytes += size
	switch {
	case size > MaxFileSize:
		return fmt.Errorf("%s: the file is larger than the limit of %d MiB", path, MaxFileSize>>20)
	case b.bytes > MaxTotalSize:
		return fmt.Errorf("%s: the game's files together are larger than the limit of %d MiB", path, MaxTotalSize>>20)
	case b.files > MaxFiles:
		return fmt.Errorf("%s: the game has more than the limit of %d files", path, MaxFiles)
	}
	return nil
}

func (f *Files) checkLimits() error {
	var used budget
	for _, path := range f.paths {
		if err := used.add(path, int64(len(f.byPath[path].data))); err != nil {
			return err
		}
	}
	return nil
}

func checkPath(path string) error {
	switch {
	case len(path) > MaxPathLength:
		return fmt.Errorf("%.60q...: the path is longer than the limit of %d bytes", path, MaxPathLength)
	case strings.ContainsFunc(path, unicode.IsControl):
		return fmt.Errorf("%q: a path cannot hold control characters", path)
	case strings.Contains(path, `\`):
		return fmt.Errorf("%q: a path cannot hold a backslash; folders are separated by /", path)
	case path == "." || !fs.ValidPath(path):
		return fmt.Errorf(`%q: a path must be UTF-8 and lead from the game folder down, as "scripts/hero.lua" does`, path)
	}
	return nil
}
