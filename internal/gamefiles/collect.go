package gamefiles

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
)

// collector adds assets and sheets to a snapshot of a game's other files, from a disk, an fs.FS or memory.
// Nothing that is wrong with an asset is an error: the asset is left out, and the reason is kept.
type collector struct {
	sources *Files
	byPath  map[string]file
	leftOut map[string]string
	linked  []string
	// count and bytes are those of the assets so far.
	count int
	bytes int64
}

func newCollector(sources *Files) *collector {
	c := &collector{sources: sources, byPath: map[string]file{}, leftOut: map[string]string{}, linked: sources.linked}
	maps.Copy(c.byPath, sources.byPath)
	for _, asset := range sources.Assets() {
		c.count++
		c.bytes += asset.Size
	}
	return c
}

// newAsset hashes content that is fit to send. Open must give the same content later.
func newAsset(path string, content []byte, open opener) file {
	if err := checkContent(KindOf(path), content); err != nil {
		return file{unfit: err}
	}
	asset := standIn(content)
	asset.open = open
	return asset
}

// add calls load only if an asset of this size is within the limits.
func (c *collector) add(path string, size int64, load func() file) {
	if _, taken := c.byPath[path]; taken || isPrivateByName(path) {
		return
	}
	var asset file
	if asset.unfit = c.checkLimits(path, size); asset.unfit == nil {
		asset = load()
	}
	switch {
	case asset.unfit == nil:
		c.byPath[path] = asset
		c.count++
		c.bytes += size
	case !errors.Is(asset.unfit, errNotASheet) && !errors.Is(asset.unfit, fs.ErrNotExist):
		c.leftOut[path] = asset.unfit.Error()
	}
}

func (c *collector) checkLimits(path string, size int64) error {
	switch {
	case size > MaxAssetSize:
		return fmt.Errorf("the file is larger than the limit of %d MiB", MaxAssetSize>>20)
	case c.bytes+size > MaxAssetsTotal:
		return fmt.Errorf("the game's assets together are larger than the limit of %d MiB", MaxAssetsTotal>>20)
	case c.count >= MaxAssets || len(c.byPath) >= MaxFiles:
		return fmt.Errorf("the game has more than the limit of %d assets, or of %d files in all", MaxAssets, MaxFiles)
	}
	return checkPath(path)
}

// addMapImages calls find for each image that a map may name and that is no asset yet. Find adds it, if it is there.
func (c *collector) addMapImages(find func(path string)) {
	namedBy := c.sources.mapImages()
	for _, image := range slices.Sorted(maps.Keys(namedBy)) {
		if c.byPath[image].isAsset() || c.leftOut[image] != "" {
			continue
		}
		why := whyNoMapImage(image)
		if why == "" {
			find(image)
			why = "there is no such file"
		}
		if !c.byPath[image].isAsset() && c.leftOut[image] == "" {
			c.leftOut[image] = fmt.Sprintf("%s names this image, but %s", namedBy[image], why)
		}
	}
}

func (c *collector) files() *Files {
	files := newFiles(c.byPath, c.linked)
	files.leftOut = c.leftOut
	return files
}
