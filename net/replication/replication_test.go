package replication

import (
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
)

// Player and Request are aliases, which apidiff compares only by name. This file holds them to their released shape.

type releasedPlayer interface {
	Viewer() engine.Viewer
	SetConnection(engine.Connection)
	Leave()
}

var (
	_ Player         = releasedPlayer(nil)
	_ releasedPlayer = Player(nil)
)

func TestARequestKeepsItsReleasedFields(t *testing.T) {
	request := Request{Name: "Ann", Options: map[string]string{"a": "1"}, Token: "t", Credential: "c", Room: "r", DeclinesScripts: true}
	hello, err := request.Encode()
	if want := "\x01\x01\x03Ann\x01t\x01c\x01r\x01\x01a\x011"; err != nil || string(hello) != want {
		t.Fatalf("got %q and %v, want %q", hello, err, want)
	}
}
