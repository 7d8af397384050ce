//go:build !js

package scripting

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gamehost/gamehost/scripting/internal/bind"
)

// replayRig is a Rig that can play recordings. The machine that it returns is a replayGame.
type replayRig interface {
	Replay(file string, recordedCode bool) (RigMachine, error)
}

type replayGame interface {
	RigMachine
	Step(seconds float64)
	PlayToEnd()
	Frame() int
	Difference() string
	Stop()
	Close() (unread []string)
}

type replayStart struct {
	file         string
	recordedCode bool
}

var (
	replayKind = bind.NewKind[replayGame]("TestReplay")
	replayType = bind.Struct("TestReplayStart",
		bind.Field("File", bind.String, "The recording's path, from the spec's folder or from the game's.", func(s *replayStart) *string { return &s.file }),
		bind.Field("RecordedCode", bind.Bool, "Runs the code in the recording, and not the game's code as it is now.", func(s *replayStart) *bool { return &s.recordedCode }))
)

func startReplay(c bind.Call, start replayStart) (replayGame, error) {
	host := c.Host.(*specHost)
	rig, replays := host.rig.(replayRig)
	if !replays {
		return nil, errors.New("this host cannot play recordings")
	}
	if start.file == "" {
		return nil, errors.New(`name the recording, as in Test.Replay{ File = "bug.rec" }`)
	}
	var started RigMachine
	var err error
	c.VM.WithOwnBudget(func() { started, err = rig.Replay(start.file, start.recordedCode) })
	if err != nil {
		return nil, fromOtherMachine(err)
	}
	game := started.(replayGame)
	host.runner.Cleanup(func() error {
		if unread := game.Close(); len(unread) > 0 {
			return fmt.Errorf("the replay of %s logged errors that the test did not read:\n%s", start.file, strings.Join(unread, "\n"))
		}
		return nil
	})
	return game, nil
}

func declareReplay(game *bind.Value[replayGame]) {
	declareMachine(game)
	game.Method("Step", "Plays that many seconds, to the nearest frame. Past the recording's end the game goes on with no input.",
		bind.Do2(bind.Context, numberUpTo(maxStep).Named("seconds"), func(g replayGame, c bind.Call, seconds float64) { c.VM.WithOwnBudget(func() { g.Step(seconds) }) }))
	game.Method("PlayToEnd", "Plays up to the last frame, and stops short of the match's shutdown.",
		bind.Do1(bind.Context, func(g replayGame, c bind.Call) { c.VM.WithOwnBudget(g.PlayToEnd) }))
	game.Method("GetFrame", "Returns the number of the recording's frame that was played last.", bind.Fn0(bind.Int, replayGame.Frame))
	game.Method("GetDifference", "Returns where the game has first differed from the match, and in what; or nil if it has not so far.",
		bind.Fn0(bind.Data.As("string").Optional(), func(g replayGame) any {
			if text := g.Difference(); text != "" {
				return text
			}
			return nil
		}))
	game.Method("Stop", "Shuts the server down in order.", bind.Do1(bind.Context, func(g replayGame, c bind.Call) { c.VM.WithOwnBudget(g.Stop) }))
}
