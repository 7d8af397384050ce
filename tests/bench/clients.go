//go:build unix

package main

import (
	"fmt"
	"log/slog"
	"strconv"
	"sync"
	"time"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/scripting"
)

// Every client joins as a real one. So that they do not starve the server of CPU, only the first few go on
// decoding, as in the peer's harness; the others decrypt, acknowledge and discard.
const (
	decoding        = 4
	framesToSettle  = 10
	secondsPerFrame = 1.0 / tickRate
)

func decodes(name string) bool {
	number, _ := strconv.Atoi(name)
	return number < decoding
}

type clients struct {
	mutex   sync.Mutex
	all     []*client
	failure error
}

type client struct {
	name     string
	conn     *session.Conn
	engine   *engine.Engine // nil once the client only discards
	scripts  *scripting.Runtime
	director *experience.Director
	now      time.Duration
	settled  int
}

type clientsSample struct {
	Bytes, DecodedBytes uint64
}

func (cs *clients) start(j job) (any, error) {
	joined := make(chan error, 1)
	go func() {
		announce := sync.OnceFunc(func() { joined <- cs.failure })
		for range time.Tick(time.Second / tickRate) {
			cs.mutex.Lock()
			if ready := cs.step(j); ready || cs.failure != nil {
				announce()
			}
			cs.mutex.Unlock()
		}
	}()
	return true, <-joined
}

func (cs *clients) step(j job) (allJoined bool) {
	joining := 0
	for _, c := range cs.all {
		if c.step(); c.settled < framesToSettle {
			joining++
		}
		if closed := c.conn.Closed(); closed != nil && cs.failure == nil {
			cs.failure = fmt.Errorf("client %s: %w", c.name, closed)
		}
	}
	for ; joining < j.Run.JoiningAtOnce && len(cs.all) < j.Run.Rooms*j.Run.Clients && cs.failure == nil; joining++ {
		var c *client
		if c, cs.failure = dial(j.Address, strconv.Itoa(len(cs.all))); c != nil {
			cs.all = append(cs.all, c)
		}
	}
	return joining == 0
}

func dial(address, name string) (*client, error) {
	hello, err := replication.Request{Name: name}.Encode()
	if err != nil {
		return nil, err
	}
	c := &client{name: name, engine: engine.New(engine.Config{NetMode: engine.Client, Log: slog.Default()})}
	if c.conn, err = transport.Dial(address, transport.DialConfig{ClientConfig: session.ClientConfig{Hello: hello}}); err != nil {
		return nil, err
	}
	c.engine.SetNetDriver(replication.NewClient(c.engine, c, c.conn, replication.ClientConfig{}))
	return c, nil
}

func (c *client) step() {
	if c.now += time.Second / tickRate; c.engine == nil {
		c.conn.Receive(c.now, discard{})
		c.conn.Flush(c.now)
		return
	}
	if c.engine.Step(secondsPerFrame); c.engine.FaultCount() > 0 {
		c.conn.Close("a script failed")
	}
	if c.director != nil && c.director.State() == experience.Loaded {
		if c.settled++; c.settled == framesToSettle && !decodes(c.name) {
			c.engine, c.scripts, c.director = nil, nil, nil
		}
	}
}

func (c *client) UseScripts(files *gamefiles.Files, done func(error)) {
	c.scripts = scripting.New(scripting.Config{Engine: c.engine, Program: scripting.Compile(files, scripting.Limits{})})
	c.director = experience.NewDirector(c.engine, experience.Config{Source: c.scripts.Source(), Failed: func(err error) { c.conn.Close(err.Error()) }})
	c.engine.NextFrame(func() { done(nil) })
}

func (c *client) OpenLevel(name string) error            { return c.director.Open(name) }
func (c *client) Class(id string) (*engine.Class, error) { return c.scripts.Class(id) }

type discard struct{}

func (discard) OnReliable([]byte)           {}
func (discard) OnUnreliable(uint64, []byte) {}
func (discard) OnDelivered(uint64)          {}
func (discard) OnLost(uint64)               {}

func (cs *clients) answer(question string) (any, error) {
	cs.mutex.Lock()
	defer cs.mutex.Unlock()
	var sample clientsSample
	views := map[string]view{}
	for _, c := range cs.all {
		bytes := c.conn.Stats().BytesReceived
		if sample.Bytes += bytes; c.engine == nil {
			continue
		}
		if sample.DecodedBytes += bytes; question == askState {
			views[c.name] = viewOf(gameplay.GameOf(c.engine.World()).LocalControllers()[0])
		}
	}
	if question == askState {
		return views, cs.failure
	}
	return sample, cs.failure
}
