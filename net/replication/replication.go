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
type Request = endpoint.Request

// DecodeRequest reads a hello from a client that it does not trust. The error is fit to refuse the client with.
func DecodeRequest(hello []byte) (Request, error) { return endpoint.DecodeRequest(hello) }

// Server is the NetDriver of a server's engine. Give it to Engine.SetNetDriver.
type Server struct{ *serverDriver }

// ServerGame is what a Server needs of the game.
type ServerGame server.Game

// Player is someone who has joined. It lasts across travel, and across a dropped connection.
type Player = server.Player

// ServerConfig tunes a Server. Its zero value is the graph, with no limits and no resuming.
type ServerConfig server.Config

// NewServer returns a server with no clients. It logs to the engine's logger, under the category "net".
func NewServer(e *engine.Engine, game ServerGame, config ServerConfig) *Server {
	return &Server{server.New(e, game, server.Config(config))}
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

// Server and Client embed the drivers under these names, which makes their methods public but not the
// fields. They are not plain aliases, because apidiff does not compare the methods of an alias.
type (
	serverDriver = server.Server
	clientDriver = client.Client
)
