package viewport

import (
	"math"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/net/replication"
)

// Times in seconds.
const (
	// A server sends something at least once a second, so a longer silence is worth telling the player.
	silenceLimit = 2.5
	resumeDelay  = 1
	// A host that a transfer led to may be gone for good. After this long a silence, the player starts again at the first.
	otherHostPatience = 60
	// No more game time than this passes in one step, however long the page was held up.
	longestStep = 0.1
)

// Player is the client behind a page. It resumes by itself when its connection drops, and follows transfers.
type Player struct {
	*peer.Client

	// packets is how many had arrived when the silence began.
	packets  uint64
	silence  float64
	resuming bool
	// nextResume counts down to the next try.
	nextResume float64
	ending     *Ending
}

// Join starts to join a game. If the request has a Token, it takes the place of that player on the given host.
func Join(config peer.Config, host rooms.Host, request replication.Request, dial peer.Dial) (*Player, error) {
	client, err := peer.Connect(config, host, request, dial, replication.ClientConfig{})
	if err != nil {
		return nil, err
	}
	return &Player{Client: client}, nil
}

// Step runs one frame, dt seconds after the last.
func (p *Player) Step(dt float64) {
	if dt > longestStep {
		p.Client.StepPaused(dt - longestStep)
	}
	p.Client.Step(min(dt, longestStep))
	p.watchConnection(dt)
}

// StepPaused is Step for a room that the designer has paused.
func (p *Player) StepPaused(dt float64) {
	p.Driver().HoldClock(dt)
	p.Client.StepPaused(dt)
	p.watchConnection(dt)
}

func (p *Player) watchConnection(dt float64) {
	p.silence += dt
	p.nextResume -= dt
	if packets := p.Conn().Stats().PacketsReceived; packets != p.packets && packets > 0 {
		p.packets, p.silence = packets, 0
	}
	switch closed := p.Driver().Closed(); {
	case p.Err() != nil:
		p.ending = &Ending{Failed, p.Err().Error()}
	case closed == nil:
		p.resuming = p.resuming && !p.Driver().IsConnected()
	case p.Driver().Token() == "" || endingOf(closed).Kind != Unreachable:
		p.ending = endingOf(closed)
	case p.Home().Host != (rooms.Host{}) && p.silence > otherHostPatience:
		p.ending = &Ending{PlaceLost, closed.Reason}
	case p.nextResume <= 0:
		p.resume()
	}
}

// resume is tried for as long as the server is away. Only the server knows whether the place is still kept.
func (p *Player) resume() {
	if err := p.Resume(); err != nil {
		p.ending = &Ending{Failed, err.Error()}
		return
	}
	p.packets = 0
	p.resuming, p.nextResume = true, resumeDelay
}

// Apply gives the player some input, for the next step.
func (p *Player) Apply(in Input) { p.Guard(func() { in.Apply(p.Controller()) }) }

// Picture returns what the player sees now.
func (p *Player) Picture() (picture Picture) {
	if p.ending == nil {
		p.Guard(func() { picture = Take(&p.Machine, p.Controller()) })
	}
	status := &picture.Status
	home := p.Home()
	status.Token, status.Room, status.Ended = home.Token, rooms.CodeOf(home.Token), p.ending
	if home.Host != (rooms.Host{}) {
		status.Host = &home.Host
	}
	status.Transferring = p.IsTransferring()
	status.Paused = p.Driver().IsServerPaused()
	status.Silent, status.Resuming = p.silence > silenceLimit, p.resuming
	status.RoundTrip = 10 * int(math.Round(p.Conn().Stats().RTT.Seconds()*100))
	return picture
}

// Leave tells the server that the player has gone for good.
func (p *Player) Leave() { p.Stop("The player left") }
