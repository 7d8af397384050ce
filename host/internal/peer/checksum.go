//go:build !js

package peer

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// checksumInterval is in frames.
	checksumInterval = 120
	checksumPlace    = "checksum"
	// A larger world is summed a part at a time, in turn, so that no frame is held up.
	actorsPerChecksum = 2000
)

// checksum sums the properties of a game's objects. How it is worked out is part of the format of recordings.
type checksum struct {
	// It covers the objects whose Ordinal leaves the remainder Part when it is divided by Parts.
	Part, Parts int
	// Classes has a sum for each class by name, so that a replay can tell which departs. A component counts with its actor.
	Classes map[string]uint32
}

// tapeChecksum records a checksum of the game or, in a replay, compares the game with the recorded one.
func (s *Server) tapeChecksum() {
	if s.tape.IsRecording() {
		parts := 1 + s.engine.Counts().Actors/actorsPerChecksum
		s.tape.Note(checksumPlace, s.checksum(s.frames/checksumInterval%parts, parts))
	}
	if !s.tape.IsPlaying() {
		return
	}
	for _, recorded := range tape.Notes[checksum](s.tape, checksumPlace) {
		found := s.checksum(recorded.Part, max(recorded.Parts, 1))
		both := maps.Clone(found.Classes)
		maps.Copy(both, recorded.Classes)
		for _, class := range slices.Sorted(maps.Keys(both)) {
			if found.Classes[class] != recorded.Classes[class] {
				s.replay.departed = append(s.replay.departed, class)
			}
		}
	}
}

// DepartedClasses names those whose checksums, in the frame that was played last, were not the recorded ones.
func (s *Server) DepartedClasses() []string { return s.replay.departed }

// checksum sums one part of the game. It leaves out the properties that were never written or have their defaults,
// and the objects that have only such. That is quicker, and lets a later release add either.
func (s *Server) checksum(part, parts int) checksum {
	sum := checksum{part, parts, map[string]uint32{}}
	var buffer []byte
	// A sum needs no order, so the objects are taken as they are offered, and none is listed.
	s.engine.ObjectsWhere(func(o *engine.Object) bool {
		address := AddressOf(o)
		if address.Ordinal%parts != part {
			return false
		}
		buffer = appendAddress(buffer[:0], address)
		named, total := len(buffer), uint32(0)
		for index := range o.Written().All() {
			p := o.Layout().Properties[index]
			if v := o.Read(p); !v.Equal(p.Default()) {
				buffer = AppendValue(appendText(buffer[:named], p.Name), v)
				total += uint32(xxhash.Sum64(buffer))
			}
		}
		if total != 0 {
			sum.Classes[address.Class] += total
		}
		return false
	})
	return sum
}

// AppendValue appends bytes that are the same for values that are, on this server or on another.
func AppendValue(to []byte, v schema.Value) []byte {
	switch v.Kind() {
	case schema.KindString:
		return appendText(to, v.Text())
	case schema.KindRef:
		if instance, isObject := v.Ref().(engine.Instance); isObject {
			return appendAddress(to, AddressOf(instance.Base()))
		}
		return append(to, 0)
	case schema.KindStruct, schema.KindList, schema.KindMap:
		c := v.Collection()
		to = binary.AppendUvarint(to, uint64(c.Len()))
		for i := range c.Len() {
			to = AppendValue(AppendValue(to, c.KeyAt(i)), c.At(i))
		}
		return to
	case schema.KindVector, schema.KindRotator:
		return appendNumber(appendNumber(appendNumber(to, v.Vector().X), v.Vector().Y), v.Vector().Z)
	default:
		return appendNumber(to, v.Float())
	}
}

func appendNumber(to []byte, n float64) []byte {
	return binary.LittleEndian.AppendUint64(to, math.Float64bits(n))
}

func appendText(to []byte, text string) []byte {
	return append(binary.AppendUvarint(to, uint64(len(text))), text...)
}

func appendAddress(to []byte, a Address) []byte {
	return appendText(binary.AppendUvarint(appendText(to, a.Class), uint64(a.Ordinal)), a.Component)
}
