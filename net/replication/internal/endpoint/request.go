package endpoint

import (
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/session"
)

const maxOptions = 64

// The flags of a hello.
const (
	flagDeclinesScripts = 1 << iota
	flagFollowsTransfers
	flagTransferFailed
	flagHasLanguage
)

// Request is what a client asks to join with. It travels as the session's hello.
type Request struct {
	Name    string
	Options map[string]string
	// Token, from Client.Token, resumes as the player that it was given to.
	Token string
	// Credential says who the player is, and Room where it wants to play. Both are for the host.
	Credential, Room string
	// Language is the player's, such as "ko", or several with commas between them and the best first.
	Language string
	// DeclinesScripts is for a client that runs no Lua.
	DeclinesScripts bool
	// FollowsTransfers says that the client understands a redirect. TransferFailed says that it could not follow
	// the last one, and has come back with its old token. Both are for the host.
	FollowsTransfers, TransferFailed bool
	// NewToken is never sent. A host sets it to choose the token that a player who joins is given.
	NewToken string
}

// Encode returns the hello, or says why no server would take it.
func (r Request) Encode() ([]byte, error) {
	var w bitio.Writer
	w.Uint(codec.Version)
	var flags uint64
	if r.DeclinesScripts {
		flags |= flagDeclinesScripts
	}
	if r.FollowsTransfers {
		flags |= flagFollowsTransfers
	}
	if r.TransferFailed {
		flags |= flagTransferFailed
	}
	if r.Language != "" {
		flags |= flagHasLanguage
	}
	w.Uint(flags)
	for _, text := range []string{r.Name, r.Token, r.Credential, r.Room} {
		w.Text(text)
	}
	w.Uint(uint64(len(r.Options)))
	for _, key := range slices.Sorted(maps.Keys(r.Options)) {
		w.Text(key)
		w.Text(r.Options[key])
	}
	if r.Language != "" {
		w.Text(r.Language)
	}
	hello := w.Bytes(nil)
	if _, err := DecodeRequest(hello); err != nil {
		return nil, err
	}
	return hello, nil
}

// DecodeRequest reads a hello from a client that it does not trust. The error is fit to refuse the client with.
func DecodeRequest(hello []byte) (Request, error) {
	if len(hello) > session.MaxHello {
		return Request{}, fmt.Errorf("the join request has %d bytes, over the limit of %d", len(hello), session.MaxHello)
	}
	r := bitio.NewReader(hello)
	if version := r.Uint(); r.Err() == nil && version != codec.Version {
		return Request{}, fmt.Errorf("the client speaks game protocol %d and the server %d; update the older one", version, codec.Version)
	}
	text := func() string {
		s := r.Text(session.MaxHello)
		if !utf8.ValidString(s) {
			r.Failf("it has text that is not UTF-8")
		}
		return s
	}
	flags := r.Uint()
	request := Request{
		DeclinesScripts: flags&flagDeclinesScripts != 0, FollowsTransfers: flags&flagFollowsTransfers != 0, TransferFailed: flags&flagTransferFailed != 0,
		Name: text(), Token: text(), Credential: text(), Room: text(),
	}
	count := r.Count(session.MaxHello)
	if count > maxOptions {
		r.Failf("it has %d options, over the limit of %d", count, maxOptions)
	}
	for ; count > 0 && r.Err() == nil; count-- {
		if request.Options == nil {
			request.Options = map[string]string{}
		}
		key := text()
		request.Options[key] = text()
	}
	if flags&flagHasLanguage != 0 {
		request.Language = text()
	}
	// What follows is left for later versions to add.
	if r.Err() != nil {
		return Request{}, fmt.Errorf("the join request is malformed: %w", r.Err())
	}
	return request, nil
}
