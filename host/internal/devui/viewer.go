package devui

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/replay"
	"github.com/gamehost/gamehost/internal/termtext"
)

const (
	// A viewer plays for this long before it answers the page again.
	playSlice = 20 * time.Millisecond
	// A longer wait, as at a breakpoint, is not made up for.
	longestCatchUp = 250 * time.Millisecond
	// A replay that no page has asked about for this long is closed.
	viewerLinger = 30 * time.Minute

	maxListedErrors = 200
)

var errReplayClosed = errors.New("the replay has been closed")

// viewer plays one recording for the dashboard, on a goroutine of its own. It only ever reads the game.
type viewer struct {
	name     string
	commands chan func()
	close    context.CancelFunc
	// err may be read once done is closed.
	err  error
	done chan struct{}

	// The rest belongs to the viewer's goroutine.
	player  *replay.Player
	journal Journal
	paused  bool
	speed   float64
	// goal is the frame to get to. It is past the player's while the viewer seeks, and has a fraction while it plays.
	goal    float64
	seeking bool
	// pass names this run through the recording. Each seek backwards starts another, with an empty log.
	pass       int64
	restartErr error
}

var lastPass atomic.Int64

func (v *viewer) run(ctx context.Context, path string, options replay.Options) {
	defer close(v.done)
	defer v.close()
	v.paused, v.speed = true, 1
	v.startPass()
	output := v.journal.Tap(peer.Config{Log: slog.New(slog.DiscardHandler), Print: func(string) {}}, "", "")
	options.Log, options.Print = output.Log, output.Print
	if v.player, v.err = replay.Open(path, options); v.err != nil {
		return
	}
	defer v.player.Close()
	v.err = errReplayClosed
	v.serve(ctx)
}

func (v *viewer) startPass() {
	v.pass = lastPass.Add(1)
	v.journal = Journal{frame: func() int {
		if v.player == nil {
			return 0
		}
		return v.player.Frame()
	}}
}

func (v *viewer) serve(ctx context.Context) {
	ticker, idle := time.NewTicker(playSlice), time.NewTimer(viewerLinger)
	defer ticker.Stop()
	defer idle.Stop()
	for last := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case <-idle.C:
			return
		case command := <-v.commands:
			command()
			idle.Reset(viewerLinger)
		case <-ticker.C:
			now := time.Now()
			v.play(min(now.Sub(last), longestCatchUp))
			last = now
		}
	}
}

// play heads for the goal. A machine that cannot keep up with the speed plays as fast as it can.
func (v *viewer) play(elapsed time.Duration) {
	p := v.player
	if !v.paused && !v.seeking && p.Length() > 0 {
		v.goal = min(v.goal, float64(p.Frame()+1)) + elapsed.Seconds()*v.speed/p.FrameSeconds()
	}
	for deadline := time.Now().Add(playSlice); p.Frame() < int(v.goal) && time.Now().Before(deadline); {
		if v.restartErr != nil || !p.Step() {
			v.paused, v.goal = true, float64(p.Frame())
		}
	}
	v.seeking = v.seeking && p.Frame() < int(v.goal)
}

func (v *viewer) steer(r replayRequest) {
	if r.Speed != nil {
		v.speed = *r.Speed
	}
	if r.Paused != nil {
		v.paused = *r.Paused
	}
	if r.Seek != nil {
		v.seek(max(0, min(*r.Seek, v.player.Length())))
	} else if v.paused && !v.seeking {
		v.goal = float64(v.player.Frame())
	}
}

// seek goes backwards by playing again from the start, since a game cannot be undone.
func (v *viewer) seek(frame int) {
	if frame < v.player.Frame() {
		v.startPass()
		v.restartErr = v.player.Restart()
	}
	v.goal, v.seeking = float64(frame), frame > v.player.Frame()
}

func (v *viewer) hasEnded() bool {
	select {
	case <-v.done:
		return true
	default:
		return false
	}
}

// call runs f on the viewer's goroutine, and waits for it.
func (v *viewer) call(ctx context.Context, f func()) error {
	ran := make(chan struct{})
	select {
	case v.commands <- func() {
		defer close(ran)
		f()
	}:
		<-ran
		return nil
	case <-v.done:
		return v.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (v *viewer) do(ctx context.Context, f func(*peer.Machine)) error {
	return v.call(ctx, func() {
		if v.restartErr == nil {
			server := v.player.Server()
			server.Guard(func() { f(&server.Machine) })
		}
	})
}

type replayView struct {
	Pass int64
	// Goal is past Frame while it seeks.
	Frame, Goal, Length int
	FrameSeconds, Speed float64
	// Errors are the first that the match logged.
	Errors []replay.LoggedError
	// Problem says where the replay has departed from the match, or why it cannot go on.
	Problem string
}

// describe fills in all of a state but its world.
func (v *viewer) describe(s *state, r stateRequest) {
	p := v.player
	view := &replayView{Pass: v.pass, Frame: p.Frame(), Goal: p.Frame(), Length: p.Length(), FrameSeconds: p.FrameSeconds(), Speed: v.speed}
	if v.seeking {
		view.Goal = int(v.goal)
	}
	view.Errors = listedErrors(p.Errors())
	if err := cmp.Or(v.restartErr, p.Err()); err != nil {
		view.Problem = err.Error()
	} else if difference := p.Difference(); difference != nil {
		view.Problem = difference.String()
	} else if err := p.Server().Err(); err != nil {
		view.Problem = "the match ended in a failure: " + err.Error()
	}
	if r.Pass != v.pass {
		r.LogAfter = 0
	}
	s.Replay, s.Paused = view, v.paused
	s.Log, _ = v.journal.after(r.LogAfter)
	s.Problems, _ = v.journal.standing()
}

// listedErrors leaves out each that repeats an earlier one's message, so that a flood cannot hide the rest.
func listedErrors(all []replay.LoggedError) []replay.LoggedError {
	listed, seen := []replay.LoggedError{}, map[string]bool{}
	for _, e := range all {
		if !seen[e.Message] && len(listed) < maxListedErrors {
			seen[e.Message] = true
			e.Message = termtext.Shorten(e.Message, 200)
			listed = append(listed, e)
		}
	}
	return listed
}
