package session

import (
	"sync"

	"github.com/gamehost/gamehost/net/internal/wire"
)

// piece holds a segment or a fragment. Pieces are pooled, so an idle connection has none.
type piece struct {
	size int
	data [wire.MaxPayload]byte
}

var pieces = sync.Pool{New: func() any { return new(piece) }}

func newPiece(data []byte) *piece {
	p := pieces.Get().(*piece)
	p.size = copy(p.data[:], data)
	return p
}

func (p *piece) bytes() []byte { return p.data[:p.size] }

func (p *piece) free() { pieces.Put(p) }

// keptBuffer is the most that a connection keeps of a buffer which it has emptied.
const keptBuffer = 16 << 10

func emptied(buffer []byte) []byte {
	if cap(buffer) > keptBuffer {
		return nil
	}
	return buffer[:0]
}
