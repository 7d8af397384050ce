package gamefiles

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gamehost/gamehost/internal/textfile"
)

// newSource makes a file that is not an asset. It notes the images that a Tiled file names, and the sheets that a script does.
func newSource(path string, data []byte) file {
	source := newFile(data)
	if isScript(path) {
		source.tables = tablesIn(path, data)
	}
	if !isMap(path) {
		return source
	}
	text, _ := textfile.Decode(data) // the map's reader reports what is wrong with a map
	if strings.HasPrefix(strings.TrimSpace(text), "<") {
		source.images = imagesInXML(text)
	} else if strings.Contains(text, `"image"`) {
		source.images = imagesInJSON(text)
	}
	return source
}

func imagesInXML(text string) (images []string) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return images
		}
		if element, ok := token.(xml.StartElement); ok && element.Name.Local == "image" {
			for _, attribute := range element.Attr {
				if attribute.Name.Local == "source" {
					images = append(images, attribute.Value)
				}
			}
		}
	}
}

// tiledJSON is any part of a map or a tileset that has an image, or has parts that do.
type tiledJSON struct {
	Image                   string
	TileWidth               float64
	Layers, Tilesets, Tiles []tiledJSON
}

func imagesInJSON(text string) []string {
	var root tiledJSON
	// A field of the wrong type is skipped, and the rest is still read.
	_ = json.Unmarshal([]byte(text), &root)
	// Every map and tileset has a tile width. Other JSON makes no image public.
	if root.TileWidth == 0 {
		return nil
	}
	return root.appendImages(nil)
}

func (t *tiledJSON) appendImages(images []string) []string {
	if t.Image != "" {
		images = append(images, t.Image)
	}
	for _, parts := range [][]tiledJSON{t.Layers, t.Tilesets, t.Tiles} {
		for i := range parts {
			images = parts[i].appendImages(images)
		}
	}
	return images
}

// mapImages returns the images that the public maps and tilesets name, each with a file that names it.
// A path may lead out of the game, or to any kind of file; see whyNoMapImage.
func (f *Files) mapImages() map[string]string {
	namedBy := map[string]string{}
	for _, source := range f.paths {
		if images := f.byPath[source].images; len(images) > 0 && !f.IsPrivate(source) {
			for _, written := range images {
				image := norm.NFC.String(strings.ReplaceAll(written, `\`, "/"))
				if !path.IsAbs(image) && !strings.Contains(image, ":") {
					image = path.Join(path.Dir(source), image)
				}
				namedBy[image] = source
			}
		}
	}
	return namedBy
}

// whyNoMapImage returns what forbids a map to name a path, or "".
func whyNoMapImage(image string) string {
	switch {
	case checkPath(image) != nil || strings.Contains(image, ":"):
		return "it is outside the game's folder"
	case KindOf(image) != Image:
		return "it is not PNG, JPEG, WebP or SVG"
	case isPrivateByName(image):
		return "it is in a server/ folder"
	case strings.Contains("/"+image, "/."):
		return "it is hidden"
	}
	return ""
}
