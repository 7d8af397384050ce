package gamefiles

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gamehost/gamehost/internal/suggest"
)

// AssetsDir is the folder of a game's art and sound.
const AssetsDir = "assets"

// Asset is one line of a manifest. A browser fetches the bytes over HTTP, by the hash.
type Asset struct {
	// Hash is the SHA-256 of the content, in hex.
	Hash string
	Size int64
}

// In a snapshot, and so in a pack, an asset is a small file that stands in for the real one:
//
//	7 bytes   standInMark
//	32 bytes  the SHA-256 of the content
//	8 bytes   its size, little-endian
//
// So differences and digests cover assets with no code of their own, and a client that knows
// nothing of assets sees only files that it never opens.
const (
	standInMark = "\x00asset\x00"
	standInSize = len(standInMark) + sha256.Size + 8
)

func standIn(content []byte) file {
	hash := sha256.Sum256(content)
	return newFile(binary.LittleEndian.AppendUint64(append([]byte(standInMark), hash[:]...), uint64(len(content))))
}

func (f file) isAsset() bool {
	return len(f.data) == standInSize && string(f.data[:len(standInMark)]) == standInMark
}

func (f file) asset() Asset {
	fields := f.data[len(standInMark):]
	return Asset{Hash: hex.EncodeToString(fields[:sha256.Size]), Size: int64(binary.LittleEndian.Uint64(fields[sha256.Size:]))}
}

// opener gives an asset's bytes as they are now, which on disk may no longer be what was hashed.
type opener func() (io.ReadCloser, error)

func openBytes(content []byte) opener {
	return func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }
}

// manifest is made once for a snapshot, when it is first needed.
type manifest struct {
	byPath     map[string]Asset
	pathOfHash map[string]string
}

func (f *Files) manifest() *manifest {
	f = f.orEmpty()
	f.listOnce.Do(func() {
		f.listed = manifest{map[string]Asset{}, map[string]string{}}
		for _, path := range f.paths {
			if found := f.byPath[path]; found.isAsset() {
				asset := found.asset()
				f.listed.byPath[path], f.listed.pathOfHash[asset.Hash] = asset, path
			}
		}
	})
	return &f.listed
}

// Assets returns the manifest, on a server and on a client: every asset by its path in the game,
// such as "assets/hero.png" or "experiences/maps/wall.png". The caller must not change it.
func (f *Files) Assets() map[string]Asset { return f.manifest().byPath }

// AssetWithHash returns the path of an asset that has this content.
func (f *Files) AssetWithHash(hash string) (path string, ok bool) {
	path, ok = f.manifest().pathOfHash[hash]
	return path, ok
}

// AssetProblems says, by path, why each file that should have been an asset is left out. A client has none.
func (f *Files) AssetProblems() map[string]string { return maps.Clone(f.orEmpty().leftOut) }

// NewAssetProblems returns a line for each of AssetProblems that before, which may be nil, did not have.
func (f *Files) NewAssetProblems(before *Files) (lines []string) {
	for path, problem := range f.orEmpty().leftOut {
		if before.orEmpty().leftOut[path] != problem {
			lines = append(lines, leftOutLine(path, problem))
		}
	}
	slices.Sort(lines)
	return lines
}

func leftOutLine(path, problem string) string {
	return fmt.Sprintf("%.200q is left out: %s", path, problem)
}

// ErrAssetChanged means that an asset's file is no longer what the snapshot saw.
var ErrAssetChanged = errors.New("the file has changed since the game was read")

// CopyAsset writes an asset's bytes, which a client does not have. It holds the last of them back until
// the hash is known to match, so a file that is being saved never arrives whole under the old hash.
func (f *Files) CopyAsset(to io.Writer, path string) error {
	const heldBack = 64 << 10
	found := f.orEmpty().byPath[path]
	if found.open == nil {
		return fmt.Errorf("asset %q %w", path, ErrNotFound)
	}
	source, err := found.open()
	if err != nil {
		return pathError(path, err)
	}
	defer source.Close()
	asset, sum := found.asset(), sha256.New()
	hashed := io.TeeReader(source, sum)
	tail := make([]byte, min(asset.Size, heldBack))
	if _, err = io.CopyN(to, hashed, asset.Size-int64(len(tail))); err == nil {
		_, err = io.ReadFull(hashed, tail)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || err == nil && hex.EncodeToString(sum.Sum(nil)) != asset.Hash {
		err = ErrAssetChanged
	}
	if err != nil {
		return pathError(path, err)
	}
	_, err = to.Write(tail)
	return err
}

// ReadAsset is CopyAsset into memory.
func (f *Files) ReadAsset(path string) ([]byte, error) {
	var content bytes.Buffer
	if err := f.CopyAsset(&content, path); err != nil {
		return nil, err
	}
	return content.Bytes(), nil
}

// AssetPath returns the path in the game of what a script calls name: "assets/ui/coin.png" for "ui/coin.png".
func AssetPath(name string) string {
	return AssetsDir + "/" + norm.NFC.String(strings.ReplaceAll(name, `\`, "/"))
}

// WhyNoAsset says why a script's name for an asset leads nowhere, and what may have been meant among
// the assets of the wanted kinds. It returns "" if there is such an asset.
func (f *Files) WhyNoAsset(name string, wanted ...FileKind) string {
	path := AssetPath(name)
	if _, found := f.Assets()[path]; found {
		if kind := KindOf(path); !slices.Contains(wanted, kind) {
			return fmt.Sprintf("%q is %s, and %s is needed here", name, kind, wanted[0])
		}
		return ""
	}
	if problem, found := f.orEmpty().leftOut[path]; found {
		return leftOutLine(path, problem)
	}
	var names []string
	for other := range f.Assets() {
		if other, ok := strings.CutPrefix(other, AssetsDir+"/"); ok && slices.Contains(wanted, KindOf(other)) {
			names = append(names, other)
		}
	}
	slices.Sort(names)
	return fmt.Sprintf("there is no file %.200q%s", path, hintForAsset(strings.TrimPrefix(path, AssetsDir+"/"), names))
}

func hintForAsset(name string, names []string) string {
	if other, ok := findFolded(names, name); ok {
		return "; letter case matters" + didYouMean(other)
	}
	// The right file, named with the wrong folder or extension, or with none.
	for _, other := range names {
		if strings.EqualFold(stemOf(other), stemOf(name)) {
			return didYouMean(other)
		}
	}
	// Names are compared without their extensions, which would make any two short names look alike.
	bare := make([]string, len(names))
	for i, other := range names {
		bare[i] = strings.TrimSuffix(other, path.Ext(other))
	}
	if i := slices.Index(bare, suggest.Nearest(strings.TrimSuffix(name, path.Ext(name)), bare)); i >= 0 {
		return didYouMean(names[i])
	}
	return ""
}

func stemOf(path string) string {
	stem, _, _ := strings.Cut(path[strings.LastIndex(path, "/")+1:], ".")
	return stem
}
