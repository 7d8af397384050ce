package lobby

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/gamehost/gamehost/host/internal/heap"
	"github.com/gamehost/gamehost/host/internal/peer"
)

const (
	memoryWatchInterval = 100 * time.Millisecond
	// These are shares of the process's limit. Much past closeAt, Go would do little but collect.
	warnAt, closeAt = 0.70, 0.85
	// If all rooms together hold less than this share, the memory is elsewhere, and closing them would not help.
	leastRoomsShare = 0.25
	warnEvery       = time.Minute
	// collectEvery spaces the collections that find out how much of a full heap is garbage.
	collectEvery = 300 * time.Millisecond
	// roomTimeout bounds each wait for a room, since others may be growing meanwhile.
	roomTimeout = 3 * time.Second
)

// memoryWatch closes the largest room before the process runs out of memory, which would end them all.
type memoryWatch struct {
	lobby                     *Lobby
	limit                     int64
	collected, warned, spared time.Time
}

func (l *Lobby) watchMemory() {
	w := memoryWatch{lobby: l, limit: heap.Limit()}
	if w.limit == 0 {
		return
	}
	ticker := time.NewTicker(memoryWatchInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			w.look()
		case <-l.done:
			return
		}
	}
}

func (w *memoryWatch) isOver(bytes int64, share float64) bool {
	return float64(bytes) > share*float64(w.limit)
}

func (w *memoryWatch) look() {
	// Measuring every room takes time, so it is not done again at once after it has led nowhere.
	const spareFor = 5 * time.Second
	if time.Since(w.spared) < spareFor {
		return
	}
	// The last collection may be long ago, or may have counted what has died since.
	withGarbage, alive := heap.Use()
	if w.isOver(alive, closeAt) || w.isOver(withGarbage, closeAt) && time.Since(w.collected) > collectEvery {
		runtime.GC()
		w.collected = time.Now()
		_, alive = heap.Use()
	}
	mustClose := w.isOver(alive, closeAt)
	if !mustClose && (!w.isOver(alive, warnAt) || time.Since(w.warned) < warnEvery) {
		return
	}
	largest, total := w.lobby.measureRooms()
	situation := fmt.Sprintf("the process uses %s of its memory limit of %s", peer.Megabytes(alive), peer.Megabytes(w.limit))
	if time.Since(w.warned) >= warnEvery {
		w.warned = time.Now()
		w.warn(situation, largest, total)
	}
	switch {
	case !mustClose:
	case w.isOver(total, leastRoomsShare):
		largest.closeForMemory(situation + ", and this room is the largest")
	default:
		w.spared = time.Now()
	}
}

// warn takes a largest that is nil if no room answered.
func (w *memoryWatch) warn(situation string, largest *Match, total int64) {
	log := w.lobby.config.Server.Log.With("category", "host")
	if !w.isOver(total, leastRoomsShare) {
		log.Warn(fmt.Sprintf("%s, though the rooms that answer hold only %s, so none will be closed", situation, peer.Megabytes(total)))
		return
	}
	if holds, answered := ask(largest, (*peer.Server).DescribeMemory); answered {
		log.Warn(fmt.Sprintf("%s, and closes its largest room at %.0f%%; that is %s, which holds %s", situation, 100*closeAt, largest, holds),
			"room", largest.Code)
	}
}

// measureRooms leaves out the rooms that do not answer in time.
func (l *Lobby) measureRooms() (largest *Match, total int64) {
	matches := l.Matches()
	sizes := make([]int64, len(matches))
	var measuring sync.WaitGroup
	for i, m := range matches {
		measuring.Go(func() { sizes[i], _ = ask(m, (*peer.Server).MeasureMemory) })
	}
	measuring.Wait()
	var most int64
	for i, size := range sizes {
		total += size
		if size > most {
			largest, most = matches[i], size
		}
	}
	return largest, total
}

func (m *Match) closeForMemory(why string) {
	m.Post(&peer.OutOfMemory{Why: why})
	select {
	case <-m.Done():
	case <-time.After(roomTimeout):
	}
}

// ask runs question on a room's goroutine.
func ask[T any](m *Match, question func(*peer.Server) T) (answer T, answered bool) {
	ctx, cancel := context.WithTimeout(context.Background(), roomTimeout)
	defer cancel()
	answers := make(chan T, 1) // the room may still answer after the wait has ended
	_ = m.Read(ctx, func(server *peer.Server) { answers <- question(server) })
	select {
	case answer = <-answers:
		return answer, true
	default:
		return answer, false
	}
}
