package gamefiles

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"

	"golang.org/x/text/unicode/norm"
)

// A pack:
//
//	byte      format, 1
//	byte      0 for a whole snapshot, 1 for a difference
//	32 bytes  the digest of the snapshot that it applies to (a difference only)
//	32 bytes  the digest of the result
//	DEFLATE   count, paths          removed
//	          count, (path, bytes)  added or changed
//	          count, paths          private through a symlink
//
// A count is a uvarint; a path or bytes is a uvarint length and then that many bytes. The bytes of an
// asset are only its hash and size; see standInMark.
const (
	packFormat     = 1
	kindWhole      = 0
	kindDifference = 1
)

// ErrWrongBase means that a difference was made from another snapshot than the one given to Unpack.
var ErrWrongBase = errors.New("the update was made for other game files than the ones held")

// Pack encodes what a client needs in order to hold f.Public(): all of it if since is nil,
// else its difference from since.Public(). Private files never enter a pack.
// The result is kept and shared, so a host can compress ahead of the frame that sends it. Do not change it.
func (f *Files) Pack(since *Files) []byte {
	if f == nil {
		return f.pack(since)
	}
	var key any
	if since != nil {
		key = since.Digest()
	}
	packed, made := f.packs.Load(key)
	if !made {
		packed, _ = f.packs.LoadOrStore(key, f.pack(since))
	}
	return packed.([]byte)
}

func (f *Files) pack(since *Files) []byte {
	f = f.Public()
	pack := bytes.NewBuffer([]byte{packFormat, kindWhole})
	if since != nil {
		since = since.Public()
		base := since.Digest()
		pack = bytes.NewBuffer(append([]byte{packFormat, kindDifference}, base[:]...))
	}
	result := f.Digest()
	pack.Write(result[:])

	var removed, changed []string
	for _, path := range Diff(since, f) {
		if _, kept := f.byPath[path]; kept {
			changed = append(changed, path)
		} else {
			removed = append(removed, path)
		}
	}
	body := appendPaths(nil, removed)
	body = binary.AppendUvarint(body, uint64(len(changed)))
	for _, path := range changed {
		body = appendBytes(appendBytes(body, []byte(path)), f.byPath[path].data)
	}
	body = appendPaths(body, f.linked)

	// Neither a valid level nor a write to memory can fail.
	compressor, _ := flate.NewWriter(pack, flate.DefaultCompression)
	_, _ = compressor.Write(body)
	_ = compressor.Close()
	return pack.Bytes()
}

func appendBytes(to, data []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(data))), data...)
}

func appendPaths(to []byte, paths []string) []byte {
	to = binary.AppendUvarint(to, uint64(len(paths)))
	for _, path := range paths {
		to = appendBytes(to, []byte(path))
	}
	return to
}

// Unpack decodes a pack from a server that it does not trust. held is the snapshot
// that a difference applies to; a whole pack ignores it.
func Unpack(pack []byte, held *Files) (*Files, error) {
	files, err := unpack(bytes.NewReader(pack), held.orEmpty())
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("they are cut short")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the server's game files: %w", err)
	}
	return files, nil
}

func unpack(source *bytes.Reader, held *Files) (*Files, error) {
	base, result, err := readHeader(source, held)
	if err != nil {
		return nil, err
	}
	body := packReader{bufio.NewReader(flate.NewReader(source))}
	byPath := make(map[string]file, len(base.byPath))
	maps.Copy(byPath, base.byPath)
	var used budget
	var linked []string
	sections := []func(path string) error{
		func(path string) error { delete(byPath, path); return nil },
		func(path string) error {
			data, err := body.content(path, &used)
			byPath[path] = newFile(data)
			return err
		},
		func(path string) error { linked = append(linked, path); return nil },
	}
	for _, section := range sections {
		if err := body.eachPath(section); err != nil {
			return nil, err
		}
	}
	if _, err := body.ReadByte(); !errors.Is(err, io.EOF) || source.Len() > 0 {
		return nil, errors.New("they do not end where they should")
	}
	files := newFiles(byPath, linked)
	if err := files.checkLimits(); err != nil {
		return nil, err
	}
	if files.Digest() != result {
		return nil, errors.New("they do not match their checksum")
	}
	return files, nil
}

func readHeader(source io.Reader, held *Files) (base *Files, result Hash, err error) {
	var head [2]byte
	if _, err := io.ReadFull(source, head[:]); err != nil {
		return nil, result, err
	}
	if head[0] != packFormat || head[1] > kindDifference {
		return nil, result, fmt.Errorf("their format (%d.%d) is not one that this version reads", head[0], head[1])
	}
	base = &empty
	if head[1] == kindDifference {
		var wanted Hash
		if _, err := io.ReadFull(source, wanted[:]); err != nil {
			return nil, result, err
		}
		if base = held.Public(); base.Digest() != wanted {
			return nil, result, ErrWrongBase
		}
	}
	_, err = io.ReadFull(source, result[:])
	return base, result, err
}

type packReader struct{ *bufio.Reader }

func (r packReader) number(what string, limit uint64) (uint64, error) {
	n, err := binary.ReadUvarint(r)
	if err == nil && n > limit {
		err = fmt.Errorf("%s is %d, over the limit of %d", what, n, limit)
	}
	return n, err
}

func (r packReader) eachPath(take func(path string) error) error {
	count, err := r.number("the count of files", MaxFiles)
	if err != nil {
		return err
	}
	for range count {
		length, err := r.number("the length of a path", MaxPathLength)
		if err != nil {
			return err
		}
		name := make([]byte, length)
		if _, err := io.ReadFull(r, name); err != nil {
			return err
		}
		path := norm.NFC.String(string(name))
		if err := checkPath(path); err != nil {
			return err
		}
		if isPrivateByName(path) {
			return fmt.Errorf("%s is private to the server", path)
		}
		if err := take(path); err != nil {
			return err
		}
	}
	return nil
}

func (r packReader) content(path string, used *budget) ([]byte, error) {
	size, err := r.number("the size of "+path, MaxFileSize)
	if err != nil {
		return nil, err
	}
	if err := used.add(path, int64(size)); err != nil {
		return nil, err
	}
	// Memory is taken as bytes arrive, not on the sender's word.
	data, err := io.ReadAll(io.LimitReader(r, int64(size)))
	if err == nil && uint64(len(data)) < size {
		err = io.ErrUnexpectedEOF
	}
	return data, err
}
