package viewport_test

import (
	"encoding/binary"
	"encoding/json"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/viewport"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/scripting"
)

const game = `
local Hero = Class("Hero", Pawn, { Components = { Movement = CharacterMovement, Look = Visual { Label = "a hero" } } })
local Rock = Class("Rock", Actor, { Components = { Look = Visual { Label = "a rock" } } })
local keys = InputConfig { Actions = { Move = Input.Direction { D = Vector(1, 0, 0) } } }
local outranked = InputConfig { Priority = -1, Actions = { Duck = Input.Button { "D" }, Dodge = Input.Button { "D", "E" } } }
return Experience {
  PawnData = PawnData { PawnClass = Hero, InputConfig = keys },
  Actors = { { Class = Rock } },
  Actions = { Action.AddWidgets { Widgets = { Title = TextWidget { Text = "a title" } } }, Action.AddInput { Configs = { outranked } } },
}`

// match is a server and one player on simulated time.
type match struct {
	t       *testing.T
	network *transport.Sim
	now     time.Duration
	server  *peer.Server
	player  *viewport.Player
	conns   []*session.Conn
	isCut   bool
}

func startMatch(t *testing.T) *match {
	files, err := gamefiles.New(map[string][]byte{"experiences/main.lua": []byte(game)})
	if err != nil {
		t.Fatal(err)
	}
	settings := peer.ServerSettings(config.Default())
	settings.Config = peer.Config{Simulated: true, Log: slog.New(slog.DiscardHandler), Print: func(string) {}}
	settings.Program, settings.Experience = scripting.Compile(files, scripting.Limits{}), "main"
	m := &match{t: t, network: transport.NewSim(1, session.ServerConfig{Key: session.NewKey()})}
	if m.server, err = peer.NewServer(settings); err != nil {
		t.Fatal(err)
	}
	if m.player, err = viewport.Join(settings.Config, rooms.Host{}, replication.Request{Name: "Ann"}, m.dial); err != nil {
		t.Fatal(err)
	}
	m.run(2)
	return m
}

func (m *match) dial(_ rooms.Host, request replication.Request) (*session.Conn, error) {
	hello, err := request.Encode()
	m.conns = append(m.conns, m.network.Dial(session.ClientConfig{Hello: hello}))
	m.cut(m.isCut)
	return m.conns[len(m.conns)-1], err
}

func (m *match) cut(isCut bool) {
	m.isCut = isCut
	for _, conn := range m.conns {
		m.network.SetSilent(conn, isCut)
	}
}

func (m *match) run(seconds int) viewport.Picture {
	for range seconds * 30 {
		m.now += time.Second / 30
		m.network.Step(m.now)
		for conn := m.network.Accept(); conn != nil; conn = m.network.Accept() {
			request, err := replication.DecodeRequest(conn.Hello())
			if err != nil {
				m.t.Fatal(err)
			}
			m.server.Add(conn, request)
		}
		m.server.Step(1.0 / 30)
		m.player.Step(1.0 / 30)
	}
	return m.player.Picture()
}

func TestAPlayerResumesAfterADrop(t *testing.T) {
	m := startMatch(t)
	before := m.run(1).Status
	m.cut(true)
	if status := m.run(3).Status; !status.Silent || status.Resuming {
		t.Errorf("after 3 s of silence: %+v", status)
	}
	if picture := m.run(22); !picture.Status.Resuming || picture.Status.Ended != nil || picture.Screen == nil {
		t.Errorf("after 25 s of silence: %+v", picture.Status)
	}
	m.cut(false)
	after := m.run(3).Status
	if after.Silent || after.Resuming || after.Ended != nil || after.Token != before.Token || m.server.Driver().PlayerCount() != 1 {
		t.Errorf("once the network was back: %+v", after)
	}
	if after.Controller == before.Controller {
		t.Error("the page was not told to send its held keys again")
	}
}

func TestAPlayerWhoWasAwayForTooLongIsToldSo(t *testing.T) {
	m := startMatch(t)
	m.cut(true)
	m.run(60)
	m.cut(false)
	if ended := m.run(3).Status.Ended; ended == nil || ended.Kind != viewport.PlaceLost {
		t.Errorf("ended with %+v", ended)
	}
}

func TestAFrameHasOnlyWhatChanged(t *testing.T) {
	m := startMatch(t)
	var encoder viewport.Encoder
	next := func() (text string, numbers int) {
		frame, err := encoder.Encode(m.run(1))
		if err != nil {
			t.Fatal(err)
		}
		end := 4 + int(binary.LittleEndian.Uint32(frame))
		if !json.Valid(frame[4:end]) {
			t.Fatalf("this is not JSON: %s", frame[4:end])
		}
		return string(frame[4:end]), (len(frame) - end) / 8
	}
	const numbersOfAnActor = 8
	if text, numbers := next(); strings.Count(text, `"a `) != 3 || numbers != 2*numbersOfAnActor {
		t.Errorf("the first frame has %d numbers, and %s", numbers, text)
	}
	if text, numbers := next(); strings.Contains(text, `"a `) || strings.Contains(text, "Controls") || numbers != 0 {
		t.Errorf("a frame at rest has %d numbers, and %s", numbers, text)
	}
	m.player.Apply(viewport.Input{Action: "Move", Value: geom.Vector{X: 1}})
	if text, numbers := next(); strings.Contains(text, `"a `) || numbers != numbersOfAnActor {
		t.Errorf("a frame with one actor walking has %d numbers, and %s", numbers, text)
	}
	m.player.Apply(viewport.Input{ReleaseAll: true})
	next()
	if _, err := m.server.Scripts().Console(`World:GetPlayerControllers()[1].Pawn:Destroy()`); err != nil {
		t.Fatal(err)
	}
	if text, _ := next(); !strings.Contains(text, `"Removed":[`) {
		t.Errorf("the frame after an actor has gone is %s", text)
	}
}

func TestAKeyIsOfferedOnlyForTheActionThatGetsIt(t *testing.T) {
	var offered []string
	for _, control := range startMatch(t).run(1).Status.Controls {
		offered = append(offered, control.Action+" "+strings.Join(control.Keys, "+"))
	}
	if got := strings.Join(offered, ", "); got != "Move D, Dodge E" {
		t.Errorf("the controls are %s", got)
	}
}
