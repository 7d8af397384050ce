package outbound

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/gamehost/gamehost/internal/ratelimit"
	"github.com/gamehost/gamehost/internal/tape"
)

// Config says where a room's requests go. With neither Send nor StandIn, each gets a problem.
type Config struct {
	Limits
	// Send must not block. It calls done once, from any goroutine, within the request's Timeout.
	Send func(r Request, done func(Reply))
	// StandIn answers in a spec, between two frames. The reply comes that many seconds of simulated time later.
	StandIn func(Request) (reply Reply, delay float64)
	// Refused, if set, is told of each request that the limits stop.
	Refused func()
}

const (
	// maxInFlight bounds the requests of one room that have been sent and not answered.
	maxInFlight = 100
	// burstSeconds is how many seconds' worth of requests a room may make at once, as when all its players join.
	burstSeconds = 5
	// A frame takes replies until it has this many bytes, which bounds its time and its size in a recording.
	bytesPerFrame = 1 << 20
)

// Room has the requests of one room. It belongs to that room's goroutine.
type Room struct {
	config Config
	tape   *tape.Tape
	// now is the sum of the frames' seconds.
	now  float64
	rate ratelimit.Bucket
	// awaited has the requests that have no reply yet, by their key.
	awaited  map[string]*line
	inFlight int
	// forStandIn are the requests that the stand-in has not seen yet.
	forStandIn []*call
	// firstReplies is what a replay has found in its recording, by key.
	firstReplies map[string]Reply

	mutex    sync.Mutex
	finished []*call
}

type call struct {
	Request
	key string
	// number counts the requests of its key, from when none was awaited.
	number  int
	done    func(Reply)
	wasSent bool
	// These are set before the call is in Room.finished.
	reply     Reply
	notBefore float64
}

// NewRoom returns the requests of a room, whose tape may be nil.
func NewRoom(config Config, t *tape.Tape) *Room {
	perSecond := float64(config.RequestsPerSecond)
	return &Room{
		config: config, tape: t, rate: ratelimit.New(perSecond, perSecond*burstSeconds),
		awaited: map[string]*line{},
	}
}

// Start sends a request, and has Step call done in a later frame. A replay sends nothing.
func (room *Room) Start(r Request, done func(Reply)) {
	r.Timeout = min(cmp.Or(r.Timeout, room.config.Timeout), room.config.Timeout)
	// The key leaves out the query, which often has a time or a random number, so that edited code still finds its replies.
	path, _, _ := strings.Cut(r.URL.String(), "?")
	c := &call{Request: r, key: fmt.Sprintf("%s %.500s", r.Method, path), done: done}
	room.await(c)
	if room.tape.IsPlaying() {
		return
	}
	if err := room.admit(r); err != nil {
		if room.config.Refused != nil {
			room.config.Refused()
		}
		room.finish(c, Reply{Problem: err.Error()})
		return
	}
	c.wasSent = true
	room.inFlight++
	switch {
	case room.config.Send != nil:
		room.config.Send(r, func(reply Reply) { room.finish(c, reply) })
	case room.config.StandIn != nil:
		room.forStandIn = append(room.forStandIn, c)
	default:
		room.finish(c, Reply{Problem: "a game on simulated time sends no requests; in a spec, give Test.Start a function Http that answers them"})
	}
}

func (room *Room) admit(r Request) error {
	if err := room.config.check(r); err != nil {
		return err
	}
	if room.inFlight == maxInFlight {
		return fmt.Errorf("this room is waiting for %d replies already", maxInFlight)
	}
	if limit := room.config.RequestsPerSecond; limit > 0 && !room.rate.Take(room.now) {
		return fmt.Errorf("this room is over outbound.requests_per_second, which is %d", limit)
	}
	return nil
}

func (room *Room) finish(c *call, reply Reply) {
	room.mutex.Lock()
	defer room.mutex.Unlock()
	c.reply = reply
	room.finished = append(room.finished, c)
}

// Step gives the game the replies that have come. Call it at the start of each frame, with the frame's real seconds.
func (room *Room) Step(seconds float64) {
	room.now += seconds
	if len(room.awaited) == 0 {
		return
	}
	room.askStandIn()
	take := room.takeFinished
	if room.tape.IsPlaying() {
		take = room.makeUpAnswers
	}
	for _, c := range room.claim(tape.Ask(room.tape, answersPlace, take)) {
		c.done(c.reply)
	}
}

func (room *Room) askStandIn() {
	calls := room.forStandIn
	room.forStandIn = nil
	for _, c := range calls {
		reply, delay := room.config.StandIn(c.Request)
		if delay > c.Timeout {
			reply, delay = c.TimedOut(), c.Timeout
		} else if len(reply.Body) > room.config.MaxSize {
			reply = room.config.TooLarge(c.Request)
		}
		c.notBefore = room.now + delay
		room.finish(c, reply)
	}
}
