package server

import (
	"maps"
	"testing"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/replication/internal/mirror"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

func FuzzRequest(f *testing.F) {
	hello, _ := endpoint.Request{Name: "Ann", Options: map[string]string{"Team": "2"}, Token: "t", Room: "r", DeclinesScripts: true}.Encode()
	f.Add(hello)
	f.Fuzz(func(t *testing.T, hello []byte) {
		first, err := endpoint.DecodeRequest(hello)
		if err != nil {
			return
		}
		again, err := first.Encode()
		if err != nil {
			t.Fatal(err)
		}
		second, _ := endpoint.DecodeRequest(again)
		if second.Name != first.Name || second.Token != first.Token || !maps.Equal(second.Options, first.Options) {
			t.Fatalf("%+v came back as %+v", first, second)
		}
	})
}

var fuzzedOrder = schema.RPC{Name: "Order", Kind: schema.ServerRPC, Params: []*schema.Type{
	{Kind: schema.KindInt, Range: &schema.Range{Min: 1, Max: 10}},
	{Kind: schema.KindFloat, Precision: 0.1},
	{Kind: schema.KindString, MaxLength: 8},
	{Kind: schema.KindMap, Key: stringType, MaxLength: 3, Of: &schema.Type{Kind: schema.KindStruct, Fields: []schema.Field{
		{Name: "At", Type: &schema.Type{Kind: schema.KindVector}}, {Name: "Who", Type: listOf(refType)},
	}}},
}}

// FuzzServer gives a server any message from a client that has joined.
func FuzzServer(f *testing.F) {
	declare := only(engine.ClassSpec{Name: "Box", RPCs: []schema.RPC{fuzzedOrder}, Methods: map[string]engine.Method{
		"Order": engine.Func(func(a *engine.Actor, args []any) (any, error) {
			checked := make([]schema.Value, len(args))
			for i, arg := range args {
				checked[i] = arg.(schema.Value)
			}
			_, err := fuzzedOrder.CheckArgs(checked)
			return nil, err
		}),
	}})
	setUp := func(t testing.TB) (*match, *guest, *engine.Actor) {
		g := start(t, Config{}, declare)
		c := g.join()
		box := g.spawn("Box", engine.Values{"Owner": c.player.controller})
		g.step()
		return g, c, box
	}
	_, _, box := setUp(f)
	args, _ := fuzzedOrder.CheckArgs([]schema.Value{
		schema.Int(3), schema.Float(1.5), schema.String("go"),
		engine.ValueOf(map[string]any{"a": map[string]any{"At": at(1.25), "Who": []any{box}}}),
	})
	f.Add(callMessage(box, &fuzzedOrder, fuzzedOrder.Params, args...), true)
	for kind := range byte(6) {
		f.Add([]byte{kind, 1}, true)
	}
	f.Fuzz(func(t *testing.T, message []byte, reliable bool) {
		g, c, _ := setUp(t)
		if reliable {
			_ = c.conn.SendReliable(message)
		} else {
			c.conn.SendUnreliable(message)
		}
		g.run(4 * tick)
		if why := c.driver.Closed(); why != nil && why.Reason == "" {
			t.Fatal("the client was not told why it was disconnected")
		}
	})
}

// callMessage is a client's call, with its arguments encoded as any types.
func callMessage(target *engine.Actor, rpc *schema.RPC, types []*schema.Type, args ...schema.Value) []byte {
	var w bitio.Writer
	w.Uint(codec.MessageCalls)
	w.Uint(1)
	w.Append((&codec.Encoder{Locate: addressOf}).Call(target.Serial(), codec.Signature(rpc), types, args))
	return w.Bytes(nil)
}

// FuzzClient gives a client that holds some actors any reliable and any unreliable message.
func FuzzClient(f *testing.F) {
	setUp := func(t testing.TB) (*match, *guest, *engine.Actor) {
		g := start(t, Config{}, soakClasses)
		a := g.spawn("Thing", engine.Values{"Pile": []any{1, 2, 3}})
		return g, g.join(), a
	}
	g, c, a := setUp(f)
	for n, change := range []func(){
		func() { g.spawn("Pebble", engine.Values{"Owner": a, "Location": geom.Vector{X: 1, Y: 2}}) },
		func() { g.set(a, "Pile", []any{2, 3, 4}) },
		func() { g.set(a, "Cards", []any{map[string]any{"Who": a}}) },
		func() { g.call(a, "Shout", 1) },
		func() { _, _ = a.AddComponent(engine.ComponentSpec{Class: g.classes["Gadget"]}) },
		func() { g.reload(2) },
		func() { g.must(a.TearOff()) },
	} {
		if n > 0 {
			g, c, a = setUp(f)
		}
		change()
		g.set(a, "Label", "text")
		g.must(a.SetLocation(at(0.5)))
		g.set(c.player.controller, "Team", 2)
		g.stepServer()
		var heard eavesdropper
		c.conn.Receive(endpoint.Duration(c.now), &heard)
		for _, reliable := range heard.reliable {
			f.Add(reliable, heard.unreliable)
		}
	}
	f.Fuzz(func(t *testing.T, reliable, unreliable []byte) {
		g, c, _ := setUp(t)
		conn := g.server.connections[0].conn
		_ = conn.SendReliable(reliable)
		conn.SendUnreliable(unreliable)
		conn.Flush(endpoint.Duration(g.server.now))
		c.loadFrames = 1000
		for range 6 {
			c.step()
		}
		if why := c.driver.Closed(); why != nil && why.Reason == "" {
			t.Fatal("the client closed without a reason")
		}
	})
}

// FuzzMirror is FuzzClient without a network or an engine, and so much faster. Its first batch makes the actors.
func FuzzMirror(f *testing.F) {
	g := start(f, Config{}, soakClasses)
	c := g.join()
	overhear := func() (heard eavesdropper) {
		g.stepServer()
		c.conn.Receive(endpoint.Duration(c.now), &heard)
		return heard
	}
	a := g.spawn("Thing", engine.Values{"Pile": []any{1, 2, 3}})
	b := g.spawn("Pebble", engine.Values{"Owner": a})
	first := overhear().reliable[0]
	g.set(a, "Pile", []any{2, 3, 4})
	g.set(a, "Cards", []any{map[string]any{"Who": a}})
	g.must(a.Component("Built").Destroy())
	g.call(a, "Shout", 1)
	g.set(b, "Count", 2)
	g.must(b.SetLocation(at(0.5)))
	second := overhear()
	f.Add(first, second.unreliable, second.reliable[0])
	f.Fuzz(func(t *testing.T, first, state, second []byte) {
		m := mirror.New(nil)
		for i, message := range [][]byte{first, state, second, state} {
			r, read := bitio.NewReader(message), m.ReadBatch
			if r.Uint(); i%2 == 1 {
				read = m.ReadState
			}
			if read(codec.ReadStamp(&r), &r) != nil {
				return
			}
			m.EndFrame()
			m.EachActor(func(a *mirror.Actor) {
				for o := range a.Objects {
					if len(o.Values) != len(o.Class.Fields) {
						t.Fatalf("object %d has %d values for %d fields", o.ID, len(o.Values), len(o.Class.Fields))
					}
				}
			})
		}
	})
}

type eavesdropper struct {
	reliable   [][]byte
	unreliable []byte
}

func (e *eavesdropper) OnReliable(m []byte)             { e.reliable = append(e.reliable, append([]byte{}, m...)) }
func (e *eavesdropper) OnUnreliable(_ uint64, m []byte) { e.unreliable = append([]byte{}, m...) }
func (e *eavesdropper) OnDelivered(uint64)              {}
func (e *eavesdropper) OnLost(uint64)                   {}
