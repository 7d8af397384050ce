package server

import (
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/schema"
)

// patchLog holds a collection as it was last collected, and the patches that led there. Each patch is encoded
// once. A client is sent all that are later than the copy that it holds.
//
// For example, with since = 10 and patches of frames 12, 15 and 20, a client whose last reliable record was in
// frame 13 gets those of 15 and 20. One whose last was in frame 8 gets the whole collection.
type patchLog struct {
	value schema.Value
	// since is the frame of the value that the first patch applies to.
	since     frame
	patches   []patch
	totalBits int
}

type patch struct {
	frame frame
	bitio.Block
}

// Past either limit, a log forgets its oldest patches.
const (
	maxPatches   = 64
	maxPatchBits = 64 << 10 * 8
)

// logChange adds a patch to the log of a dirty field, if it has one. It reports whether clients need to hear of the field.
func (s *Server) logChange(p *part, f *field, at int) (changed bool) {
	log := p.log(at)
	if log == nil {
		return true
	}
	current := codec.Detach(p.read(f), addressOf)
	if !current.Equal(log.value) {
		s.encoder.Reset()
		s.encoder.Patch(f.Type, log.value, current)
		log.add(current, patch{s.frame, s.encoder.Block().Clone()})
		return true
	}
	if len(log.patches) > 0 || log.since < s.frame-1 {
		return false
	}
	// The log is so new that it may have been started after the write. Then it has the change already,
	// but clients that got the collection earlier do not. Without the log, they are sent all of it.
	p.setLog(at, nil)
	return true
}

func (l *patchLog) add(result schema.Value, p patch) {
	l.value = result
	l.patches = append(l.patches, p)
	l.totalBits += p.Len
	for len(l.patches) > maxPatches || l.totalBits > maxPatchBits && len(l.patches) > 1 {
		oldest := &l.patches[0]
		l.since = oldest.frame
		l.totalBits -= oldest.Len
		*oldest = patch{}
		l.patches = l.patches[1:]
	}
}

// after returns the patches for a client that holds the value of a frame, or nil if the log does not reach back to it.
func (l *patchLog) after(held frame) []patch {
	if held < l.since {
		return nil
	}
	for i, p := range l.patches {
		if p.frame > held {
			return l.patches[i:]
		}
	}
	return nil
}

func (p *part) log(at int) *patchLog {
	if p.history == nil || p.history.logs == nil {
		return nil
	}
	return p.history.logs[at]
}

func (p *part) setLog(at int, log *patchLog) {
	if log == nil && p.log(at) == nil {
		return
	}
	h := p.ensureHistory()
	if h.logs == nil {
		h.logs = make([]*patchLog, len(p.class.fields))
	}
	h.logs[at] = log
}
