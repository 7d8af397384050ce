package server

import (
	"strings"
	"testing"

	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

var (
	book = engine.ClassSpec{Name: "Book", Values: engine.Values{"AlwaysRelevant": true}, Properties: []schema.Property{
		public("Text", &schema.Type{Kind: schema.KindString, MaxLength: 1 << 30}),
	}}
	gameState = engine.ClassSpec{Name: "GameState", Values: engine.Values{"AlwaysRelevant": true, "Replicates": true}}
)

func startLibrary(t *testing.T) *match {
	g := start(t, Config{}, only(book, gameState))
	g.forgetful = true
	return g
}

func TestManyLargeFirstActorsArePacedAfterTheControllerAndTheGameState(t *testing.T) {
	g := startLibrary(t)
	for range 100 {
		g.spawn("Book", engine.Values{"Text": strings.Repeat("x", 60_000)})
	}
	g.spawn("GameState", nil)
	c := g.connect()
	g.until("the controller comes", 30, func() bool { return c.first("Controller") != nil })
	want(t, "the GameState came with it", c.first("GameState") != nil, true)
	want(t, "the books in 4 MiB", len(c.actors("Book")), 70)
	g.catchUp(c)
	want(t, "the books in the end", len(c.actors("Book")), 100)
}

func TestAValueThatIsLargerThanTheBacklogArrivesOnceWhileItsActorMoves(t *testing.T) {
	g := startLibrary(t)
	a, other := g.spawn("Book", nil), g.spawn("Book", nil)
	c := g.join()
	text := strings.Repeat("0123456789", 5<<20)
	g.set(a, "Text", text)
	moves := 0.0
	g.until("the text comes", 60, func() bool {
		moves++
		g.must(a.SetLocation(at(moves / 100)))
		g.must(other.SetLocation(at(moves / 100)))
		if moves == 200 {
			want(t, "the other book moves meanwhile", c.actors("Book")[1].Location().X > 1, true)
			want(t, "the first waits for its record", g.server.connections[0].needsRecord.count(), 1)
		}
		return c.first("Book").Get("Text").Text() != ""
	})
	g.run(1)
	want(t, "the text is whole", c.first("Book").Get("Text").Text() == text, true)
	want(t, "its place", c.first("Book").Location(), a.Location())
	want(t, "it asked for a resync", g.server.connections[0].resyncedAt > 0, false)
}

func TestALongMessageThatBreaksItsWordDisconnects(t *testing.T) {
	for reason, messages := range map[string][][]byte{
		"longer than it said": {{codec.MessageLong, 1}, {codec.MessageWelcome, 0}},
		"must have from 1 to": {{codec.MessageLong, 0xff, 0xff, 0xff, 0xff, 0x07}},
	} {
		g := startLibrary(t)
		c := g.join()
		for _, message := range messages {
			g.must(g.server.connections[0].conn.SendReliable(message))
		}
		g.run(1)
		wantContains(t, "the reason", c.driver.Closed().Reason, reason)
	}
}
