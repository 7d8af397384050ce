package destruction

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"strings"

	"github.com/gamehost/gamehost/runtime/destruction/internal/fracture"
	"github.com/gamehost/gamehost/runtime/engine"
)

// A cache is text, which games keep in scripts and saves: cachePrefix, and then in Base64 for URLs
//
//	4 bytes   the CRC-32 of the rest, little-endian
//	uvarint   the fingerprint of the recipe
//	frames    each a uvarint of milliseconds since the last, a uvarint count of changes, and the changes:
//	          uvarints for the first piece, the count of pieces, and their fate
//
// The first frame is the state in which the recording began.
const (
	cachePrefix = "cache1:"
	// maxCacheBytes bounds the frames.
	maxCacheBytes = 1 << 20
)

var errBadCache = errors.New("this is not a cache that StopRecording returned, or it has been cut short or changed")

type recording struct {
	frames []byte
	// last is the time of the last frame, in milliseconds.
	last   int64
	isFull bool
}

type frame struct {
	delay   float64
	changes []change
}

type change struct {
	first, count int
	fate         fate
}

func fingerprint(r fracture.Recipe) uint64 {
	return uint64(crc32.ChecksumIEEE(fmt.Append(nil, r.Size, r.Uniform, r.Pieces, r.Levels, r.Seed)))
}

func (c *Collection) milliseconds() int64 { return int64(math.Round(c.World().Time() * 1000)) }

// StartRecording begins a cache, and drops one that was being recorded.
func (c *Collection) StartRecording() error {
	if err := c.checkAuthority(); err != nil {
		return err
	}
	c.recording = &recording{last: c.milliseconds()}
	c.recording.add(c.milliseconds(), make([]fate, len(c.geometry().Pieces)), c.currentFates())
	return nil
}

func (c *Collection) record(fates []fate) {
	r := c.recording
	if r == nil || r.isFull {
		return
	}
	before := len(r.frames)
	if r.add(c.milliseconds(), c.currentFates(), fates); len(r.frames) > maxCacheBytes {
		r.frames, r.isFull = r.frames[:before], true
		c.Engine().Warn("destruction.cache", fmt.Sprintf("the recording of %s has reached its limit of 1 MiB, and leaves out what follows", c.Name()))
	}
}

func (r *recording) add(now int64, was, fates []fate) {
	var changes []change
	for piece, f := range fates {
		if last := len(changes) - 1; last >= 0 && changes[last].fate == f && changes[last].first+changes[last].count == piece {
			changes[last].count++
		} else if f != was[piece] {
			changes = append(changes, change{piece, 1, f})
		}
	}
	put := func(numbers ...int64) {
		for _, n := range numbers {
			r.frames = binary.AppendUvarint(r.frames, uint64(n))
		}
	}
	put(now-r.last, int64(len(changes)))
	for _, ch := range changes {
		put(int64(ch.first), int64(ch.count), int64(ch.fate))
	}
	r.last = now
}

// StopRecording returns the cache of what has happened since StartRecording.
func (c *Collection) StopRecording() (string, error) {
	if err := c.checkAuthority(); err != nil {
		return "", err
	}
	if c.recording == nil {
		return "", fmt.Errorf("%s is not recording; call StartRecording first, and again after a change of its geometry", c.Name())
	}
	data := append(binary.AppendUvarint(make([]byte, 4), fingerprint(c.recipe)), c.recording.frames...)
	binary.LittleEndian.PutUint32(data, crc32.ChecksumIEEE(data[4:]))
	c.recording = nil
	return cachePrefix + base64.RawURLEncoding.EncodeToString(data), nil
}

func (c *Collection) readCache(cache string) ([]frame, error) {
	text, found := strings.CutPrefix(strings.TrimSpace(cache), cachePrefix)
	if !found || len(text) > 2*maxCacheBytes {
		return nil, errBadCache
	}
	data, err := base64.RawURLEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil || len(data) < 4 || binary.LittleEndian.Uint32(data) != crc32.ChecksumIEEE(data[4:]) {
		return nil, errBadCache
	}
	data = data[4:]
	next := func(most int64) int64 {
		n, size := binary.Uvarint(data)
		if size <= 0 || n > uint64(most) {
			data, err = nil, errBadCache
			return 0
		}
		data = data[size:]
		return int64(n)
	}
	if uint64(next(math.MaxUint32)) != fingerprint(c.recipe) {
		return nil, fmt.Errorf("the cache was recorded with another Size, Fracture, Pieces, Seed or count of DamageThresholds than %s has", c.Name())
	}
	pieces := int64(len(c.geometry().Pieces))
	var frames []frame
	for len(data) > 0 || len(frames) == 0 {
		f := frame{delay: float64(next(math.MaxInt64)) / 1000}
		for range next(pieces) {
			first := next(pieces - 1)
			f.changes = append(f.changes, change{int(first), int(next(pieces - first)), fate(next(maxFate))})
		}
		frames = append(frames, f)
	}
	return frames, err
}

// PlayCache puts the collection as it was when a cache's recording began, and plays it from there, rate times as fast.
func (c *Collection) PlayCache(cache string, rate float64) error {
	if !(rate > 0) || math.IsInf(rate, 0) {
		return errors.New("the rate of a cache must be more than 0")
	}
	if err := c.checkAuthority(); err != nil {
		return err
	}
	frames, err := c.readCache(cache)
	if err == nil {
		err = c.Repair()
	}
	if err == nil {
		c.play(frames, c.World().Time(), rate)
	}
	return err
}

// play shows the frames that are due, and waits for the next. Due is the time of the frame before them.
func (c *Collection) play(frames []frame, due, rate float64) {
	for len(frames) > 0 {
		wait := due + frames[0].delay/rate - c.World().Time()
		// The timer is set before any listener runs, so that one that repairs or plays afresh cancels it.
		timer := c.After(wait, engine.Notify(func(c *Collection) { c.play(frames, due, rate) }))
		if c.playback = timer; wait > landingTolerance {
			return
		}
		c.commit(frames[0].applyTo(c.currentFates()))
		if !timer.IsActive() {
			return
		}
		timer.Cancel()
		due, frames = due+frames[0].delay/rate, frames[1:]
	}
}

func (f frame) applyTo(fates []fate) []fate {
	for _, ch := range f.changes {
		for piece := ch.first; piece < ch.first+ch.count; piece++ {
			if fates[piece] != cleared || ch.fate == standing {
				fates[piece] = ch.fate
			}
		}
	}
	return fates
}

// StopCache stops a cache that is playing, and leaves the pieces as they are.
func (c *Collection) StopCache() { cancel(c.playback) }

// IsPlayingCache reports whether a cache has more to play.
func (c *Collection) IsPlayingCache() bool { return c.playback != nil && c.playback.IsActive() }
