package recording

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/tape"
)

// Writer records one room, from that room's goroutine. It only encodes and queues: its Folder compresses
// and writes. Nothing that it does waits or fails. When it cannot go on, the Folder logs why.
type Writer struct {
	folder *Folder
	path   string
	// ended is set once nothing more is queued.
	ended atomic.Bool

	// These belong to the room's goroutine.
	frame bytes.Buffer
	entry storedEntry[any]
	// code has the frame's generations, and latest is the last of all.
	code   []generation
	latest *gamefiles.Files

	// repeats counts the latest frames, which had no input and ended as the one before did.
	// A quiet room does no more than raise it, and they are queued with the next frame or flush.
	repeats atomic.Int64

	// The mutex guards these, though the room's goroutine may read step without it.
	mutex       sync.Mutex
	step        Step
	encodedStep []byte
	queue       []batch
	// spare is the buffer of a batch that has been written, for the next one to fill.
	spare []byte

	// These belong to the folder's goroutine.
	file   *os.File
	broken bool
}

// batch is frames that go into one chunk, and the code that the first of them needs.
type batch struct {
	code   []generation
	frames []byte
}

// generation is stored as its difference from the one before.
type generation struct{ files, since *gamefiles.Files }

// Path returns where the file is, or will be once its first frame has been written.
func (w *Writer) Path() string { return w.path }

// WriteHeader comes first.
func (w *Writer) WriteHeader(header Header) { w.Write(tape.Spot{Place: placeHeader}, "", header) }

// Write adds an entry to the frame.
func (w *Writer) Write(at tape.Spot, kind string, value any) {
	if w.ended.Load() {
		return
	}
	w.entry = storedEntry[any]{Place: at.Place, Turn: at.Turn, Kind: kind, Value: value}
	err := encoding.MarshalToBuffer(&w.entry, &w.frame)
	w.entry.Value = nil
	if err == nil && w.frame.Len() > maxFrame {
		err = fmt.Errorf("one frame's input is over the limit of %d MiB", maxFrame>>20)
	}
	if err != nil {
		w.frame = bytes.Buffer{}
		w.giveUp(err)
	}
}

// WriteCode adds a generation of code to the frame, and returns its index in Frame.Code.
func (w *Writer) WriteCode(files *gamefiles.Files) int {
	if w.ended.Load() {
		return 0
	}
	w.code = append(w.code, generation{files, w.latest})
	w.latest = files
	return len(w.code) - 1
}

// EndFrame queues the frame.
func (w *Writer) EndFrame(step Step) {
	if w.frame.Len() == 0 && len(w.code) == 0 && step == w.step {
		w.repeats.Add(1)
		return
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.enqueueRepeats()
	if w.encodedStep == nil || step != w.step {
		w.step = step
		w.encodedStep, _ = encoding.Marshal(storedEntry[Step]{Place: placeEnd, Value: step}) // a number and a flag always encode
	}
	w.frame.Write(w.encodedStep)
	w.enqueue(w.frame.Bytes(), w.code)
	w.frame.Reset()
	w.code = nil
}

// enqueueRepeats needs the mutex.
func (w *Writer) enqueueRepeats() {
	for range w.repeats.Swap(0) {
		w.enqueue(w.encodedStep, nil)
	}
}

// enqueue needs the mutex.
func (w *Writer) enqueue(frame []byte, code []generation) {
	if w.ended.Load() {
		return
	}
	if !w.folder.reserve(costOf(frame, code)) {
		w.giveUp(errors.New("the disk does not keep up"))
		return
	}
	if len(w.queue) == 0 || len(code) > 0 || len(w.queue[len(w.queue)-1].frames) > batchSize {
		w.queue = append(w.queue, batch{code: code, frames: w.spare})
		w.spare = nil
	}
	last := &w.queue[len(w.queue)-1]
	last.frames = append(last.frames, frame...)
}

// costOf is what a batch counts as in the queue. Its code is shared with the rooms, so that counts for little.
func costOf(frames []byte, code []generation) int64 { return int64(len(frames) + len(code)<<16) }

// take returns what is queued, and whether that is the last.
func (w *Writer) take() (batches []batch, isLast bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.enqueueRepeats()
	batches, w.queue = w.queue, nil
	return batches, w.ended.Load()
}

// reuse takes back the buffer of a batch that has been written, unless it is too large to keep for each room.
func (w *Writer) reuse(frames []byte) {
	const largest = 64 << 10
	if cap(frames) <= largest {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.spare = frames[:0]
	}
}

// giveUp ends the recording at its last whole frame. Any goroutine may call it.
func (w *Writer) giveUp(why error) {
	if !w.ended.Swap(true) {
		w.warn(why)
	}
}

func (w *Writer) warn(why error) {
	w.folder.log.Warn("a recording ends early, and the match goes on: "+why.Error(), "file", w.path)
}

// Close ends the recording at its last whole frame. It does not wait for the disk.
func (w *Writer) Close() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.enqueueRepeats()
	w.ended.Store(true)
}
