package recording

import (
	"math"
	"os"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/gamehost/gamehost/internal/gamefiles"
)

// smallFile has a chunk for each of its frames. It returns the size of the file after each.
func smallFile(t testing.TB) (data []byte, sizes []int) {
	f, _ := manualFolder(t.TempDir(), 0)
	w := startRoom(t, f, "a")
	for range 4 {
		f.flush(w)
		var err error
		if data, err = os.ReadFile(w.Path()); err != nil {
			t.Fatal(err)
		}
		sizes = append(sizes, len(data))
		writeNoise(w, 5)
	}
	w.file.Close()
	return data, sizes
}

func TestAFileThatIsCutAnywhereHasItsWholeFrames(t *testing.T) {
	data, sizes := smallFile(t)
	for size := len(signature) + 2; size <= len(data); size++ {
		want := 0
		for want < len(sizes) && sizes[want] <= size {
			want++
		}
		if frames, err := countFrames(data[:size]); frames != want || err != nil {
			t.Fatalf("%d bytes give %d frames and %v, want %d", size, frames, err, want)
		}
	}
}

func TestAnyByteThatIsDamagedIsNoticed(t *testing.T) {
	data, _ := smallFile(t)
	for i := range data {
		data[i] ^= 0xff
		if frames, err := countFrames(data); err == nil {
			t.Errorf("with byte %d damaged, it gives %d frames and no error", i, frames)
		}
		data[i] ^= 0xff
	}
}

func entryOf(place string, value any) []byte {
	entry, _ := encoding.Marshal(storedEntry[any]{Place: place, Value: value})
	return entry
}

var framer, _ = manualFolder("", 0)

// fileOf has entries that no checksum protects the reader from.
func fileOf(entries ...[]byte) []byte {
	data := []byte(signature + "1\n")
	for _, entry := range entries {
		data = framer.appendChunk(data, entry)
	}
	return data
}

func TestAFileThatIsPastTheLimitsIsRefused(t *testing.T) {
	header, code, end := entryOf(placeHeader, Header{}), entryOf(placeCode, gamefiles.Patch{}), entryOf(placeEnd, oneStep)
	large := entryOf("large", make([]byte, maxFrame/2))
	// This is a Zstandard frame's header alone, which claims 2^40 bytes.
	const claim = "\x28\xb5\x2f\xfd\xe0\x00\x00\x00\x00\x00\x01\x00\x00"
	for wanted, data := range map[string][]byte{
		"lacks its header":     fileOf(code, end),
		"a second header":      fileOf(header, header),
		"lasts +Inf seconds":   fileOf(header, code, entryOf(placeEnd, Step{Seconds: math.Inf(1)})),
		"larger than any":      fileOf(header, code, large, large, end),
		"a frame is larger":    fileOf(header, []byte(strings.Repeat(string(code), maxGenerations+1)), end),
		"from the game folder": fileOf(header, entryOf(placeCode, gamefiles.Patch{Written: map[string][]byte{"../a.lua": nil}}), end),
		"max nested level":     fileOf([]byte(strings.Repeat("\x81", 1000))),
		"exceeds configured":   append(fileOf(), "\x0d\x00\x00\x00\xf2\xff\xff\xff"+claim...),
	} {
		if _, err := countFrames(data); err == nil || !strings.Contains(err.Error(), wanted) {
			t.Errorf("want an error with %q, got %v", wanted, err)
		}
	}
}

// FuzzReader reads its input both as a file, and as the entries of one.
func FuzzReader(f *testing.F) {
	file, _ := smallFile(f)
	f.Add(file)
	f.Add([]byte(string(entryOf(placeHeader, Header{Zone: zoneOf(time.UTC), Options: map[string]any{"a": []any{1.5}}})) +
		string(entryOf(placeCode, gamefiles.Patch{Written: map[string][]byte{"scripts/a.lua": {1}}, Linked: []string{"a"}})) +
		string(entryOf("print", "hello")) + string(entryOf(placeEnd, oneStep))))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, fileOf(data)} {
			reader, err := NewReader(strings.NewReader(string(file)))
			for err == nil {
				var frame Frame
				if frame, err = reader.Next(); err == nil && !(frame.Step.Seconds >= 0 && frame.Step.Seconds <= maxStep) {
					t.Fatalf("a frame lasts %g seconds", frame.Step.Seconds)
				}
				for _, entry := range frame.Entries {
					_ = entry.Value.Decode(new(any))
				}
			}
			if reader != nil {
				if zone, err := reader.Header.Zone.Location(); err == nil {
					_ = time.Unix(2e9, 0).In(zone).String()
				}
			}
		}
	})
}

func TestAZoneGivesTheSameDatesOnAnotherMachine(t *testing.T) {
	for _, name := range []string{"UTC", "Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu", "Africa/Casablanca"} {
		real, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		recorded, err := zoneOf(real).Location()
		if err != nil {
			t.Fatal(err)
		}
		for at := time.Unix(0, 0); at.Year() < 2100; at = at.Add(71 * time.Hour) {
			if a, b := at.In(real), at.In(recorded); a.String() != b.String() || a.IsDST() != b.IsDST() {
				t.Fatalf("in %s, %v became %v", name, a, b)
			}
		}
	}
}
