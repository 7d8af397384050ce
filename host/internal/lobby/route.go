package lobby

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
)

const (
	// privatePrefix, before a playlist's name or alone, asks for a new room that only its code leads to.
	privatePrefix = "new:"
	// A resume token is its room's code, this, and a secret.
	tokenSeparator = "."
	// codeOption is the room's code in World.Options.
	codeOption = "RoomCode"

	codeLength = 6
	// No vowels, so no words, and no digit that looks like a letter.
	codeAlphabet = "BCDFGHJKMNPQRSTVWXZ34679"

	// A room that is stuck, or still loading, holds no more clients than this.
	maxWaiting = 4096
)

// newCode needs the mutex.
func (l *Lobby) newCode() string {
	for {
		code := make([]byte, 0, codeLength)
		for random := make([]byte, 1); len(code) < codeLength; {
			_, _ = rand.Read(random) // it never fails
			if i := int(random[0] % 32); i < len(codeAlphabet) {
				code = append(code, codeAlphabet[i])
			}
		}
		if _, taken := l.playlist(string(code)); !taken && l.byCode(string(code)) == nil {
			return string(code)
		}
	}
}

// CodeOf returns the code of the room that gave out a resume token.
func CodeOf(token string) string {
	code, _, _ := strings.Cut(token, tokenSeparator)
	return code
}

// Route gives a connection to the room that its request leads to. With an error, which is fit to
// refuse the client with, the connection is still the caller's.
func (l *Lobby) Route(conn *session.Conn, request replication.Request) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.route(arrival{conn: conn, request: request})
}

// route needs the mutex.
func (l *Lobby) route(a arrival) error {
	m, err := l.choose(a.request)
	if err != nil {
		return err
	}
	if len(m.waiting) >= maxWaiting {
		return refusal("The server is busy; try again")
	}
	m.waiting = append(m.waiting, a)
	m.hasWaiting.Store(true)
	return nil
}

// refusal makes an error of a sentence for a player.
func refusal(format string, args ...any) error { return errors.New(fmt.Sprintf(format, args...)) } //nolint:staticcheck // fmt.Errorf is checked for lower case

func (l *Lobby) choose(request replication.Request) (*Match, error) {
	if request.Token != "" {
		if m := l.byCode(CodeOf(request.Token)); m != nil {
			return m, nil
		}
		return nil, refusal("cannot resume: the match has ended")
	}
	if l.draining {
		return nil, refusal(ShutdownReason)
	}
	name, private := strings.CutPrefix(strings.TrimSpace(request.Room), privatePrefix)
	if playlist, found := l.playlist(name); found {
		return l.place(playlist, private)
	}
	switch m := l.byCode(name); {
	case m == nil || private:
		var names []string
		for _, playlist := range l.config.Playlists {
			names = append(names, playlist.Name)
		}
		return nil, refusal("There is no room or playlist %.64q%s", name, suggest.Hint(name[:min(len(name), 64)], names))
	case m.IsStuck():
		return nil, refusal(stuckReason)
	case !m.hasSpace():
		return nil, refusal("The match is full")
	default:
		return m, nil
	}
}

// place fills the oldest room first, so that the newer ones can empty.
func (l *Lobby) place(playlist config.Playlist, private bool) (*Match, error) {
	open := 0
	for _, m := range l.matches {
		if m.closing {
			continue
		}
		if open++; !private && !m.private && m.Playlist.Name == playlist.Name && m.hasSpace() && m.isInService() {
			return m, nil
		}
	}
	switch limit := l.config.Rooms.Max; {
	case limit == 0 || open < limit:
		return l.open(playlist, private), nil
	case limit == 1 && l.matches[0].IsStuck():
		return nil, refusal(stuckReason)
	case limit == 1 && !private && playlist.Name == l.usual.Name:
		return nil, refusal("The match is full")
	}
	return nil, refusal("The server is full, and can open no more rooms")
}

func (l *Lobby) playlist(name string) (config.Playlist, bool) {
	if name == "" || name == l.usual.Name {
		return l.usual, true
	}
	for _, playlist := range l.config.Playlists {
		if playlist.Name == name {
			return playlist, true
		}
	}
	return config.Playlist{}, false
}

func (l *Lobby) byCode(code string) *Match {
	for _, m := range l.matches {
		if !m.closing && strings.EqualFold(m.Code, code) {
			return m
		}
	}
	return nil
}
