package recording

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/tape"
)

var oneStep = Step{Seconds: 0.25}

// manualFolder writes only when the test calls flush, as if its goroutine waited for the disk meanwhile.
func manualFolder(dir string, maxSize int64) (*Folder, *strings.Builder) {
	var logged strings.Builder
	return newFolder(dir, maxSize, slog.New(slog.NewTextHandler(&logged, nil))), &logged
}

func startRoom(t testing.TB, f *Folder, label string) *Writer {
	files, err := gamefiles.New(map[string][]byte{"scripts/server/a.lua": []byte("return 1")})
	if err != nil {
		t.Fatal(err)
	}
	w := f.Start(label)
	w.WriteHeader(Header{Seed: 7})
	w.WriteCode(files)
	w.EndFrame(Step{})
	return w
}

// writeNoise adds a frame that does not compress.
func writeNoise(w *Writer, size int) {
	noise := make([]byte, size)
	rand.Read(noise)
	w.Write(tape.Spot{Place: "noise"}, "", noise)
	w.EndFrame(oneStep)
}

func countFrames(data []byte) (frames int, err error) {
	reader, err := NewReader(bytes.NewReader(data))
	for err == nil {
		if _, err = reader.Next(); err == nil {
			frames++
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return frames, err
}

func framesIn(t *testing.T, path string) int {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	frames, err := countFrames(data)
	if err != nil {
		t.Fatal(err)
	}
	return frames
}

func expectOneWarning(t *testing.T, logged *strings.Builder, text string) {
	t.Helper()
	if got := logged.String(); strings.Count(got, "WARN") != 1 || !strings.Contains(got, text) {
		t.Errorf("want one warning with %q, got: %s", text, got)
	}
}

func TestTheOldestRecordingsMakeRoom(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"20200101-000000-old.rec", "20210101-000000-newer.rec", "bug.rec", "20190101-000000-notes.txt"} {
		if err := os.WriteFile(filepath.Join(dir, name), make([]byte, 30_000), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	f, logged := manualFolder(dir, 100_000)
	w := startRoom(t, f, "../a playlist-CODE")
	names := func() (names []string) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names
	}
	writeNoise(w, 50_000)
	f.flush(w)
	if want := []string{"20190101-000000-notes.txt", "20210101-000000-newer.rec", filepath.Base(w.Path()), "bug.rec"}; !slices.Equal(names(), want) {
		t.Errorf("the folder has %q, want %q", names(), want)
	}
	for range 3 {
		writeNoise(w, 40_000)
		f.flush(w)
	}
	expectOneWarning(t, logged, "have reached record_max_size")
	if frames := framesIn(t, w.Path()); frames != 3 || len(names()) != 3 {
		t.Errorf("the recording has %d frames, and the folder has %q", frames, names())
	}
}

func TestAWriteThatFailsEndsOnlyItsRecording(t *testing.T) {
	f, logged := manualFolder(t.TempDir(), 0)
	failing, other := startRoom(t, f, "a"), startRoom(t, f, "b")
	f.flush(failing)
	failing.file.Close()
	for range 3 {
		for _, w := range []*Writer{failing, other} {
			writeNoise(w, 10)
			f.flush(w)
		}
	}
	expectOneWarning(t, logged, "a recording ends early, and the match goes on")
	if a, b := framesIn(t, failing.Path()), framesIn(t, other.Path()); a != 1 || b != 4 || f.queued.Load() != 0 || len(f.writers) != 1 {
		t.Errorf("%d and %d frames, %d bytes queued, %d writers", a, b, f.queued.Load(), len(f.writers))
	}
}

func TestADiskThatDoesNotAnswerHoldsNoRoomUp(t *testing.T) {
	f, logged := manualFolder(t.TempDir(), 0)
	w := startRoom(t, f, "a")
	for range 100 {
		w.Write(tape.Spot{Place: "zeros"}, "", make([]byte, 1<<20))
		w.EndFrame(oneStep)
	}
	expectOneWarning(t, logged, "the disk does not keep up")
	if queued := f.queued.Load(); queued > maxQueued {
		t.Errorf("%d bytes are queued", queued)
	}
	f.flush(w)
	if frames := framesIn(t, w.Path()); frames != maxQueued>>20 {
		t.Errorf("the recording has %d frames", frames)
	}
}

func TestAFrameThatCannotBeReadBackEndsTheRecordingBeforeIt(t *testing.T) {
	for warning, value := range map[string]any{"over the limit of 16 MiB": make([]byte, maxFrame), "unsupported type": func() {}} {
		f, logged := manualFolder(t.TempDir(), 0)
		w := startRoom(t, f, "a")
		w.Write(tape.Spot{Place: "odd"}, "", value)
		w.EndFrame(oneStep)
		writeNoise(w, 10)
		f.flush(w)
		expectOneWarning(t, logged, warning)
		if frames := framesIn(t, w.Path()); frames != 1 {
			t.Errorf("the recording has %d frames", frames)
		}
	}
}

func TestFramesReachTheDiskWhileTheRoomIsStuck(t *testing.T) {
	f := OpenFolder(t.TempDir(), 0, slog.New(slog.DiscardHandler))
	defer f.Close()
	w := startRoom(t, f, "a")
	w.Write(tape.Spot{Place: "unfinished"}, "", 1)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		data, _ := os.ReadFile(w.Path())
		if frames, _ := countFrames(data); frames == 1 {
			return
		}
	}
	t.Error("the frame was never written")
}
