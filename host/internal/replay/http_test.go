package replay_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/gamehost/gamehost/host/internal/replay"
	"github.com/gamehost/gamehost/host/internal/rig"
	"github.com/gamehost/gamehost/internal/outbound"
)

const backendOrigin = "https://api.example.com"

// answerHTTP is a backend that is slow, fails, or sends bytes that are not text.
func (m *randomMatch) answerHTTP(outbound.Request) (outbound.Reply, float64, error) {
	reply := outbound.Reply{Status: 200 + m.IntN(300), Headers: map[string]string{"id": fmt.Sprint(m.Int())}, Body: pick(m, []string{`{"a":1}`, "\xff\x00", ""})}
	return pick(m, []outbound.Reply{reply, reply, {Problem: "away"}}), pick(m, []float64{0, m.Float64(), 3, 60}), pick(m, []error{nil, nil, nil, errors.New("a slip")})
}

func TestEditedCodeGetsTheRepliesOfItsOwnRequests(t *testing.T) {
	const asks = `function Thing:Ask(path, after)
	  self:StartTask(function() Wait(after) local reply, problem = Http.Request{ Url = "` + backendOrigin + `" .. path } print(path, reply and reply.Body or problem) end)
	end
	function Thing:BeginPlay() %s self:Ask("/a?n=1", 0) self:Ask("/a?n=2", 0) self:Ask("/b", 0) end`
	start := dedicated("main")
	start.OutboundAllow = []string{backendOrigin}
	delay := 0.4
	start.HTTP = func(r outbound.Request) (outbound.Reply, float64, error) {
		delay -= 0.1
		return outbound.Reply{Status: 200, Body: r.URL.String()[len(backendOrigin):]}, delay, nil
	}
	path, printed := record(t, rig.Rig{Files: thingGame(fmt.Sprintf(asks, ""))}, start, func(g *rig.Game) { g.Step(2) })
	expectExact(t, path, printed, replay.Options{})

	_, edited := playAll(t, path, replay.Options{Game: thingGame(fmt.Sprintf(asks, `self:Ask("/new", 0) self:Ask("/b?later", 1)`))})
	want := []string{"/b\t/b", "/a?n=2\t/a?n=2", "/a?n=1\t/a?n=1", "/new\ta replay sends no requests, and the match never made this one", "/b?later\t/b"}
	if !slices.Equal(edited, want) {
		t.Errorf("the edit printed %q", edited)
	}
}
