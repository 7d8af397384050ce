package recording

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/tape"
)

const (
	// These bound what one frame can make a reader hold.
	maxGenerations = 64
	maxNesting     = 128
	// maxStep is the seconds of the longest frame, at a tick rate of 1.
	maxStep = 1
)

// Options that are constants cannot be refused. A game's strings are bytes, and need not be UTF-8.
var decoding, _ = cbor.DecOptions{
	UTF8: cbor.UTF8DecodeInvalid, DefaultMapType: reflect.TypeFor[map[string]any](), MaxNestedLevels: maxNesting,
	MaxArrayElements: 1 << 20, MaxMapPairs: 1 << 20, TagsMd: cbor.TagsForbidden, IndefLength: cbor.IndefLengthForbidden,
}.DecMode()

var decompressor = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxChunk), zstd.WithDecoderConcurrency(1))
	return decoder
})

// encoded is a value that is decoded by whoever knows its type.
type encoded cbor.RawMessage

func (e encoded) Decode(into any) error { return decoding.Unmarshal(e, into) }

// Reader goes through a recording that it does not trust, a frame at a time.
type Reader struct {
	// Header is set once the first frame has been read.
	Header Header
	source *bufio.Reader
	// chunk is what is left of the current one.
	chunk     []byte
	code      *gamefiles.Files
	hasHeader bool
}

// NewReader checks that source is a recording, in a format that this program reads.
func NewReader(source io.Reader) (*Reader, error) {
	r := &Reader{source: bufio.NewReader(source)}
	line, err := r.source.ReadSlice('\n')
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return nil, err
	}
	number, isSigned := strings.CutPrefix(strings.TrimSpace(string(line)), signature)
	version, err := strconv.Atoi(number)
	switch {
	case len(line) == 0:
		return nil, errors.New("the file is empty")
	case !isSigned || err != nil || version < 1:
		return nil, errors.New("the file is not a gamehost recording")
	case version > Version:
		return nil, fmt.Errorf("the recording has format %d, and this gamehost reads up to format %d; update gamehost", version, Version)
	case strings.HasSuffix(string(line), "\r\n"):
		return nil, errors.New("the recording was damaged by a program that changed its line endings; if that was git, add the line \"*.rec binary\" to .gitattributes")
	}
	return r, nil
}

// Next returns the next frame. After the last whole one the error is io.EOF, even if the file was cut short.
// Any other error is damage.
func (r *Reader) Next() (Frame, error) {
	var frame Frame
	entryBytes, codeBytes := 0, 0
	for {
		entry, size, err := r.nextEntry()
		if err != nil {
			return Frame{}, err
		}
		switch entry.Place {
		case placeEnd:
			return frame, r.readEnd(entry, &frame.Step)
		case placeHeader:
			err = r.readHeader(entry)
		case placeCode:
			codeBytes += size
			err = r.readCode(entry)
			frame.Code = append(frame.Code, r.code)
		default:
			entryBytes += size
			frame.Entries = append(frame.Entries, entry)
		}
		if err != nil {
			return Frame{}, err
		}
		if entryBytes > maxFrame || codeBytes > 2*maxChunk || len(frame.Code) > maxGenerations {
			return Frame{}, errors.New("a frame is larger than any that gamehost writes")
		}
	}
}

func (r *Reader) readHeader(entry tape.Entry) error {
	if r.hasHeader {
		return errors.New("it has a second header")
	}
	r.hasHeader = true
	return entry.Value.Decode(&r.Header)
}

func (r *Reader) readCode(entry tape.Entry) (err error) {
	var patch gamefiles.Patch
	if err := entry.Value.Decode(&patch); err != nil {
		return err
	}
	r.code, err = r.code.Patched(patch)
	return err
}

func (r *Reader) readEnd(entry tape.Entry, step *Step) error {
	if !r.hasHeader || r.code == nil {
		return errors.New("it lacks its header or its code")
	}
	if err := entry.Value.Decode(step); err != nil {
		return err
	}
	if math.IsNaN(step.Seconds) || step.Seconds < 0 || step.Seconds > maxStep {
		return fmt.Errorf("a frame lasts %g seconds", step.Seconds)
	}
	return nil
}

func (r *Reader) nextEntry() (entry tape.Entry, size int, err error) {
	for len(r.chunk) == 0 {
		if r.chunk, err = r.nextChunk(); err != nil {
			return entry, 0, err
		}
	}
	var stored storedEntry[cbor.RawMessage]
	rest, err := decoding.UnmarshalFirst(r.chunk, &stored)
	if err != nil {
		return entry, 0, fmt.Errorf("an entry cannot be read: %s", err.Error()) // not wrapped, since it may be io.EOF
	}
	size, r.chunk = len(r.chunk)-len(rest), rest
	return tape.Entry{Spot: tape.Spot{Place: stored.Place, Turn: stored.Turn}, Kind: stored.Kind, Value: encoded(stored.Value)}, size, nil
}

func (r *Reader) nextChunk() ([]byte, error) {
	var header [chunkHeaderSize]byte
	if _, err := io.ReadFull(r.source, header[:]); errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, io.EOF
	} else if err != nil {
		return nil, err
	}
	length := binary.LittleEndian.Uint32(header[:])
	if ^length != binary.LittleEndian.Uint32(header[4:]) || length > maxChunk {
		return nil, errors.New("the length of a chunk is wrong")
	}
	// Memory is taken as bytes arrive, not on the file's word.
	compressed, err := io.ReadAll(io.LimitReader(r.source, int64(length)))
	if err != nil {
		return nil, err
	}
	if len(compressed) < int(length) {
		return nil, io.EOF
	}
	chunk, err := decompressor().DecodeAll(compressed, nil)
	if err != nil {
		return nil, fmt.Errorf("a chunk cannot be decompressed: %s", err.Error())
	}
	return chunk, nil
}
