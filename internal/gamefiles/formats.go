package gamefiles

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/internal/textfile"
)

// FileKind is what an asset is for, in words that fit a message.
type FileKind string

// The kinds of asset.
const (
	Image      FileKind = "an image"
	Sheet      FileKind = "a sprite sheet"
	Sound      FileKind = "a sound"
	Font       FileKind = "a font"
	Stylesheet FileKind = "a stylesheet"
	Renderer   FileKind = "a renderer"
)

var kindOfExt = map[string]FileKind{
	".png": Image, ".jpg": Image, ".jpeg": Image, ".webp": Image, ".svg": Image, ".json": Sheet,
	".wav": Sound, ".ogg": Sound, ".mp3": Sound, ".ttf": Font, ".otf": Font, ".woff": Font, ".woff2": Font,
	".css": Stylesheet, ".js": Renderer,
}

// KindOf goes by a name's extension, in any letter case. It returns "" for a file that no asset can be.
func KindOf(name string) FileKind { return kindOfExt[strings.ToLower(path.Ext(name))] }

// isInAssets reports whether a path is an asset's by its name alone.
func isInAssets(path string) bool {
	name, inside := strings.CutPrefix(path, AssetsDir+"/")
	if kind := KindOf(name); kind != Stylesheet && kind != Renderer {
		return inside && kind != ""
	}
	return inside && (name == "style.css" || name == "renderer.js")
}

var errCutShort = errors.New("the file is cut short or damaged; save it again")

// checkContent finds the damage that shows without decoding. Like a browser, it goes by the
// content and not by the extension, so a JPEG that is named .png passes.
func checkContent(kind FileKind, content []byte) error {
	switch {
	case kind == Stylesheet || kind == Renderer:
		return nil
	case len(content) == 0:
		return errors.New("the file is empty")
	case startsWith(content, "version https://git-lfs"):
		return errors.New("the file is only a pointer of Git LFS; run: git lfs pull")
	case kind == Image:
		return checkImage(content)
	case kind == Sheet:
		_, err := readSheet(content)
		return err
	case kind == Sound && !isSound(content):
		return errors.New("the file is damaged, or is not WAV, OGG or MP3")
	case kind == Font && !startsWith(content, "\x00\x01\x00\x00", "true", "OTTO", "ttcf", "wOFF", "wOF2"):
		return errors.New("the file is damaged, or is not a TrueType, OpenType or WOFF font")
	}
	return nil
}

func startsWith(content []byte, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return bytes.HasPrefix(content, []byte(mark)) })
}

func isRIFF(content []byte, form string) bool {
	return len(content) >= 12 && startsWith(content, "RIFF") && string(content[8:12]) == form
}

func isSound(content []byte) bool {
	// An MP3 without a tag starts at a frame, whose first 11 bits are set. Some encoders put zeros before it.
	frame := bytes.TrimLeft(content, "\x00")
	return isRIFF(content, "WAVE") || startsWith(content, "OggS", "ID3") || len(frame) > 1 && frame[0] == 0xFF && frame[1] >= 0xE0
}

const pngMark = "\x89PNG\r\n\x1a\n"

func checkImage(content []byte) error {
	var whole bool
	switch {
	case startsWith(content, pngMark):
		return checkPNG(content[len(pngMark):])
	case startsWith(content, "\xFF\xD8\xFF"):
		whole = bytes.LastIndex(content, []byte("\xFF\xD9")) > 0 // the end-of-image marker
	case isRIFF(content, "WEBP"):
		whole = int64(binary.LittleEndian.Uint32(content[4:]))+8 <= int64(len(content))
	default:
		text, _ := textfile.Decode(content)
		_, inside, isSVG := strings.Cut(text, "<svg")
		if !isSVG {
			return errors.New("the file is damaged, or is not PNG, JPEG, WebP or SVG")
		}
		whole = strings.Contains(inside, "svg>") || strings.Count(inside, ">") == 1 && strings.Contains(inside, "/>")
	}
	if !whole {
		return errCutShort
	}
	return nil
}

// checkPNG follows the chunks to the last one. Each is a length, a name, that many bytes and a checksum.
func checkPNG(chunks []byte) error {
	for len(chunks) >= 12 {
		length, name := int64(binary.BigEndian.Uint32(chunks)), string(chunks[4:8])
		if length+12 > int64(len(chunks)) {
			break
		}
		if name == "IEND" {
			return nil
		}
		if name == "IHDR" && length >= 8 {
			if width, height := binary.BigEndian.Uint32(chunks[8:]), binary.BigEndian.Uint32(chunks[12:]); max(width, height) > MaxImageSide {
				return fmt.Errorf("the image is %d by %d pixels, and the limit is %d on each side", width, height, MaxImageSide)
			}
		}
		chunks = chunks[length+12:]
	}
	return errCutShort
}
