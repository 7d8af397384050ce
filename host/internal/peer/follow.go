package peer

import (
	"encoding/json"
	"errors"

	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
)

// Dial starts a connection to a host, with a request as its hello. The zero host is the one that the client joined first.
type Dial func(rooms.Host, replication.Request) (*session.Conn, error)

// A client gives a transfer up after this many connections in a row that led into no room.
// The number is odd so that the last is to the new place, whose refusal says the most.
const maxTransferDials = 7

// route is how a client finds its room, after a drop and after a transfer.
//
// A client that is redirected presents its new token at the new place. If that fails for any reason, it presents its old
// token at the old place, whose host redirects it again: to the same seat, or to one in the room that it came from.
type route struct {
	dial    Dial
	request replication.Request
	conn    *session.Conn
	// home is the last place that admitted or redirected the client, and dialled is where conn leads.
	home, dialled rooms.Redirect
	// transferDials counts the connections since a redirect, and is 0 once a room has admitted the client.
	transferDials int
}

// Connect starts to join a game, as a client that follows transfers. If the request has a Token, it takes the place
// of that player on the given host.
func Connect(config Config, host rooms.Host, request replication.Request, dial Dial, settings replication.ClientConfig) (*Client, error) {
	request.FollowsTransfers = true
	if request.Token == "" {
		host = rooms.Host{}
	}
	r := route{dial: dial, request: request, home: rooms.Redirect{Token: request.Token, Host: host}}
	if err := r.connect(r.home, false); err != nil {
		return nil, err
	}
	c := NewClient(config, r.conn, settings)
	c.route = r
	c.engine.Translations().SetPreference(request.Language)
	return c, nil
}

func (r *route) connect(to rooms.Redirect, transferFailed bool) error {
	request := r.request
	request.Token, request.TransferFailed = to.Token, transferFailed
	if to.Host != (rooms.Host{}) {
		request.Credential = "" // it is for the first host alone, and the token stands for it
	}
	conn, err := r.dial(to.Host, request)
	if err == nil {
		r.conn, r.dialled = conn, to
	}
	return err
}

// Conn returns the connection that the client uses now.
func (c *Client) Conn() *session.Conn { return c.route.conn }

// Home returns the token and the host that lead back to the player. The token is empty until a room has admitted it.
func (c *Client) Home() rooms.Redirect { return c.route.home }

// IsTransferring reports whether the client is between two rooms.
func (c *Client) IsTransferring() bool { return c.route.transferDials > 0 && c.driver.Closed() == nil }

// Resume takes the player's place again, over a new connection.
func (c *Client) Resume() error {
	c.route.transferDials = 0
	return c.redial(c.route.home, false)
}

func (c *Client) redial(to rooms.Redirect, transferFailed bool) error {
	c.route.request.Language = c.engine.Translations().Preference() // the player may have chosen another
	err := c.route.connect(to, transferFailed)
	if err == nil {
		c.driver.Resume(c.route.conn)
	}
	return err
}

// follow runs after each frame. It dials again where a transfer calls for that, so that the client's owner sees
// a closed connection only when the player is out.
func (c *Client) follow() {
	r := &c.route
	if r.dial == nil || c.failure != nil || c.stopped {
		return
	}
	if c.driver.WasAdmitted() {
		r.dialled.Token = c.driver.Token()
		r.home, r.transferDials = r.dialled, 0
	}
	closed := c.driver.Closed()
	if closed == nil || closed.Cause == session.ClosedHere || r.transferDials >= maxTransferDials {
		return
	}
	var err error
	switch isSilent := closed.Cause == session.Dropped || closed.Cause == session.Unreachable; {
	case closed.Redirect != "":
		err = c.followRedirect(closed.Redirect)
	case r.transferDials > 0 && (r.dialled != r.home || isSilent):
		r.transferDials++
		err = c.redial(r.home, true)
	}
	if err != nil {
		c.fail(err)
	}
}

func (c *Client) followRedirect(text string) error {
	r := &c.route
	var to rooms.Redirect
	if json.Unmarshal([]byte(text), &to) != nil || to.Token == "" {
		return errors.New("the server broke the protocol: its redirect cannot be read")
	}
	if to.Host == (rooms.Host{}) {
		to.Host = r.dialled.Host
	}
	if r.dialled.Token != "" {
		r.home = r.dialled
	}
	r.transferDials++
	if c.redial(to, false) != nil { // such as a host with no address of the kind that this client dials
		return c.redial(r.home, true)
	}
	return nil
}
