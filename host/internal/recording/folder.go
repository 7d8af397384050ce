package recording

import (
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/gamehost/gamehost/internal/gamefiles"
)

const (
	// flushInterval is the most of a match that a kill can lose.
	flushInterval = time.Second
	// maxQueued bounds the bytes that all rooms together have waiting for the disk.
	maxQueued = 64 << 20
	// Once this many bytes are waiting, they are written without waiting for the interval.
	batchSize = 1 << 20
	// closeTimeout is how long a host that stops waits for a disk that does not answer.
	closeTimeout = 5 * time.Second
)

// Folder writes the recordings of a process, on one goroutine, so that many rooms cost one wake-up.
type Folder struct {
	log     *slog.Logger
	queued  atomic.Int64
	wake    chan struct{}
	stop    chan struct{}
	stopped chan struct{}

	mutex   sync.Mutex
	writers []*Writer

	// These belong to the folder's goroutine.
	disk       disk
	compressor *zstd.Encoder
	buffer     []byte
	// chunks has the code that was compressed lately, since rooms share theirs.
	chunks map[generation][]byte
}

// OpenFolder records into dir, which is made when it is first needed. Unless maxSize is 0, it keeps the
// recordings there within that many bytes by deleting the oldest.
func OpenFolder(dir string, maxSize int64, log *slog.Logger) *Folder {
	f := newFolder(dir, maxSize, log)
	go f.run()
	return f
}

func newFolder(dir string, maxSize int64, log *slog.Logger) *Folder {
	f := &Folder{
		log: log.With("category", "recording"), disk: disk{dir: dir, maxSize: maxSize}, chunks: map[generation][]byte{},
		wake: make(chan struct{}, 1), stop: make(chan struct{}), stopped: make(chan struct{}),
	}
	// Options that are constants cannot be refused.
	f.compressor, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(batchSize), zstd.WithEncoderCRC(true))
	return f
}

// Start begins the recording of a room. The label goes into the file's name.
func (f *Folder) Start(label string) *Writer {
	w := &Writer{folder: f, path: filepath.Join(f.disk.dir, fileName(time.Now(), label))}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.writers = append(f.writers, w)
	return w
}

// Files returns the paths of the recordings in the folder, whoever put them there.
func (f *Folder) Files() (paths []string) {
	entries, _ := os.ReadDir(f.disk.dir) // it is made with the first recording
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".rec" {
			paths = append(paths, filepath.Join(f.disk.dir, entry.Name()))
		}
	}
	return paths
}

// Close ends every recording, and writes what is queued.
func (f *Folder) Close() {
	for _, w := range f.openWriters() {
		w.Close()
	}
	close(f.stop)
	select {
	case <-f.stopped:
	case <-time.After(closeTimeout):
		f.log.Warn("the disk does not answer, so the recordings lack their last frames", "folder", f.disk.dir)
	}
}

func (f *Folder) openWriters() []*Writer {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.Clone(f.writers)
}

// reserve reports whether the queue has room for that many more bytes.
func (f *Folder) reserve(bytes int64) bool {
	queued := f.queued.Add(bytes)
	if queued > maxQueued {
		f.queued.Add(-bytes)
		return false
	}
	if queued > batchSize {
		select {
		case f.wake <- struct{}{}:
		default:
		}
	}
	return true
}

func (f *Folder) run() {
	defer close(f.stopped)
	ticker := time.NewTicker(flushInterval)
	defer ticker.Stop()
	for stopping := false; !stopping; {
		select {
		case <-ticker.C:
		case <-f.wake:
		case <-f.stop:
			stopping = true
		}
		for _, w := range f.openWriters() {
			f.flush(w)
		}
		clear(f.chunks)
	}
}

func (f *Folder) flush(w *Writer) {
	batches, isLast := w.take()
	for _, b := range batches {
		if !w.broken {
			f.noteOutcome(w, f.write(w, b))
		}
		f.queued.Add(-costOf(b.frames, b.code))
		w.reuse(b.frames)
	}
	if !isLast {
		return
	}
	if w.file != nil {
		f.noteOutcome(w, w.file.Close())
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.writers = slices.DeleteFunc(f.writers, func(other *Writer) bool { return other == w })
}

func (f *Folder) noteOutcome(w *Writer, err error) {
	if err != nil && !w.broken {
		w.broken = true
		w.Close()
		w.warn(err)
	}
}

func (f *Folder) write(w *Writer, b batch) (err error) {
	data := f.buffer[:0]
	if w.file == nil {
		data = append(data, signature+strconv.Itoa(Version)+"\n"...)
	}
	for _, code := range b.code {
		if f.chunks[code] == nil {
			entry, err := encoding.Marshal(storedEntry[gamefiles.Patch]{Place: placeCode, Value: code.files.PatchFrom(code.since)})
			if err != nil {
				return err
			}
			f.chunks[code] = f.appendChunk(nil, entry)
		}
		data = append(data, f.chunks[code]...)
	}
	data = f.appendChunk(data, b.frames)
	if cap(data) <= batchSize {
		f.buffer = data
	}
	if !f.disk.makeRoom(int64(len(data)), f.isOpen) {
		return fmt.Errorf("the recordings of open rooms have reached record_max_size, %d MiB", f.disk.maxSize>>20)
	}
	if w.file == nil {
		if w.file, err = f.disk.create(w.path); err != nil {
			return err
		}
	}
	_, err = w.file.Write(data)
	if failure, hasPath := errors.AsType[*os.PathError](err); hasPath {
		return failure.Err // the warning names the file already
	}
	return err
}

func (f *Folder) isOpen(path string) bool {
	return slices.ContainsFunc(f.openWriters(), func(w *Writer) bool { return w.path == path })
}

func (f *Folder) appendChunk(to, entries []byte) []byte {
	start := len(to)
	to = f.compressor.EncodeAll(entries, append(to, make([]byte, chunkHeaderSize)...))
	length := uint32(len(to) - start - chunkHeaderSize)
	binary.LittleEndian.PutUint32(to[start:], length)
	binary.LittleEndian.PutUint32(to[start+4:], ^length)
	return to
}
