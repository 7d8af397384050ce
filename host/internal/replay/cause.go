package replay

import (
	"fmt"
	"strings"

	"github.com/gamehost/gamehost/host/internal/recording"
)

// Cause says why the recorded code departs from its recording, as far as that can be told. It is empty unless
// there is such a Difference. It runs the recording up to there twice more.
func (p *Player) Cause() string {
	if p.difference == nil || p.difference.IsOfEdit {
		return ""
	}
	if d := p.file.debugged; d != nil && d.Frame <= p.difference.Frame {
		return p.DebuggerNotice()
	}
	header := p.file.header
	natives := "the native classes (" + strings.Join(header.Classes, ", ") + ")"
	const advice = "A native class must not read a clock, a file or random numbers of its own, keep state in a global, or depend on the order of a Go map."
	frame, what := p.compareTwoReplays()
	switch {
	case len(what) > 0 && len(header.Classes) > 0:
		return fmt.Sprintf("Two replays differ from each other too, so one of %s is not deterministic. At frame %d:%s\n%s", natives, frame, indented(what), advice)
	case len(what) > 0:
		return fmt.Sprintf("Two replays differ from each other too, which is a bug in gamehost. At frame %d:%s", frame, indented(what))
	case header.Build != recording.Build():
		return fmt.Sprintf("The engine has changed: the recording was made by %.80s, and this is %s. That build plays it exactly.", header.Build, recording.Build())
	case len(header.Classes) > 0:
		return fmt.Sprintf("One of %s has changed, or is not deterministic. %s", natives, advice)
	default:
		return "The engine may have changed since the recording was made, or an embedder's AfterFrame changed the game. If neither is so, this is a bug in gamehost."
	}
}

// DebuggerNotice says where a debugger first ran code that may have changed the match. It is empty if none did.
func (p *Player) DebuggerNotice() string {
	d := p.file.debugged
	if d == nil {
		return ""
	}
	return fmt.Sprintf("A debugger may have changed the match from frame %d (%.1f s) on, where it ran %.200q. A replay does not repeat that.", d.Frame, d.Time, d.Message)
}

// compareTwoReplays returns the first frame in which they differ, and in what.
func (p *Player) compareTwoReplays() (number int, what []string) {
	reader, err := p.file.newReader()
	if err != nil {
		return 0, nil
	}
	var runs [2]*run
	defer func() {
		runs[0].discard()
		runs[1].discard()
	}()
	for ; number <= p.difference.Frame; number++ {
		frame, err := reader.Next()
		for i := 0; i < len(runs) && err == nil; i++ {
			if number == 0 {
				runs[i], err = startRun(p.file, frame, nil, Options{Classes: p.options.Classes})
			} else {
				err = runs[i].play(frame)
			}
		}
		if err != nil {
			return 0, nil
		}
		if what := compare(runs[0], runs[1], "in one", "in the other"); len(what) > 0 {
			return number, what
		}
	}
	return 0, nil
}
