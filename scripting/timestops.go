package scripting

import (
	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

const timeStopPlace = "time stop"

// tapeTimeStops records each stop by the time limit, or has a replay stop where the match did.
// A stop is stored as the work done since its frame began, and holds in that frame alone.
// So it does not hit some other call of edited code that has mended the loop.
func tapeTimeStops(vm *lua51.VM, t *tape.Tape) {
	var frameStart int64
	vm.OnTimeStop(func(work int64) { t.Note(timeStopPlace, work-frameStart) })
	t.EachFrame(func() {
		frameStart = vm.Work()
		if !t.IsPlaying() {
			return
		}
		stops := tape.Notes[int64](t, timeStopPlace)
		for i := range stops {
			stops[i] += frameStart
		}
		vm.ReplayTimeStops(stops...)
	})
}
