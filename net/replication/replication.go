// Package replication keeps clients in step with a server's world, and carries RPCs between them.
// Server and Client are the two engine.NetDrivers. They have no sockets and no clock, and belong
// to the goroutine of their engine.
//
// This package holds only the public names. The code is in internal/server and internal/client, and
// docs/replication-internals.md explains it.
package replication

import (
	"github.com/gamehost/gamehost/net/replication/internal/client"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/replication/internal/server"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
)

// Request is what a client asks to join with. It travels as the session's hello.
type Request endpoint.Request

// Encode returns the hello, or says why no server would take it.
func (r Request) Encode() ([]byte, error) { return endpoint.Request(r).Encode() }

// DecodeRequest reads a hello from a client that it does not trust. The error is fit to refuse the client with.
func DecodeRequest(hello []byte) (Request, error) {
	request, err := endpoint.DecodeRequest(hello)
	return Request(request), err
}

// Server is the NetDriver of a server's engine. Give it to Engine.SetNetDriver.
type Server struct{ *serverDriver }

// ServerConfig tunes a Server. Its zero value is the graph, with no limits and no resuming.
type ServerConfig server.Config

// NewServer returns a server with no clients. It logs to the engine's logger, under the category "net".
func NewServer(e *engine.Engine, game ServerGame, config ServerConfig) *Server {
	return &Server{server.New(e, adapt(game), server.Config(config))}
}

// Add takes a connection whose hello was request. The next Receive joins, resumes or refuses it.
func (s *Server) Add(conn *session.Conn, request Request) {
	s.serverDriver.Add(conn, endpoint.Request(request))
}

// Client is the NetDriver of a client's engine. Give it to Engine.SetNetDriver.
type Client struct{ *clientDriver }

// ClientGame is what a Client needs of the game.
type ClientGame client.Game

// ClientConfig tunes a Client.
type ClientConfig client.Config

// NewClient returns a client over a connection whose hello is an encoded Request.
func NewClient(e *engine.Engine, game ClientGame, conn *session.Conn, config ClientConfig) *Client {
	return &Client{client.New(e, game, conn, client.Config(config))}
}

// Server and Client embed the drivers under these names, which makes their methods public but not the fields.
// No public name is an alias of an internal type, because apidiff takes that for a change of the released one.
type (
	serverDriver = server.Server
	clientDriver = client.Client
)
