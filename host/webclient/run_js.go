package webclient

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"syscall/js"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/viewport"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/scripting"
)

// client is what the page's wasm-client.js calls. The page keeps the time, and steps it once for each picture.
type client struct {
	options Options
	// player is nil while the page is not in a game.
	player  *viewport.Player
	encoder viewport.Encoder
}

// joinRequest is the JSON that join takes.
type joinRequest struct {
	replication.Request
	Server string
	// Host is where the Token is good, if a transfer has taken the player away from Server.
	Host       rooms.Host
	Production bool
	Limits     scripting.Limits
}

func run(options Options) {
	c := &client{options: options}
	js.Global().Call("gamehostStarted", map[string]any{
		"join":  export(func(args []js.Value) (any, error) { return nil, c.join(args[0].String()) }),
		"input": export(func(args []js.Value) (any, error) { return nil, c.input(args[0].String()) }),
		"step":  export(func(args []js.Value) (any, error) { return c.step(args[0].Float()) }),
		"leave": export(func([]js.Value) (any, error) { c.leave(); return nil, nil }),
	})
	select {}
}

// export makes a function for JavaScript, which returns an Error where f fails, since Go cannot throw one.
func export(f func(args []js.Value) (any, error)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		result, err := f(args)
		if err != nil {
			return js.Global().Get("Error").New(err.Error())
		}
		return result
	})
}

func (c *client) join(text string) (err error) {
	var request joinRequest
	if err := json.Unmarshal([]byte(text), &request); err != nil {
		return err
	}
	c.leave()
	level := slog.LevelDebug
	if request.Production {
		level = slog.LevelInfo
	}
	// Standard output and standard error are the browser's console.
	config := peer.Config{
		Limits: request.Limits, Production: request.Production, Classes: c.options.Classes, Seed: rand.Int64N(1_000_000_000),
		Log: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level})), Print: func(line string) { fmt.Println(line) },
	}
	c.player, err = viewport.Join(config, request.Host, request.Request, peer.Dialer(request.Server, transport.DialConfig{}))
	return err
}

func (c *client) input(text string) error {
	var in viewport.Input
	err := json.Unmarshal([]byte(text), &in)
	if err == nil && c.player != nil {
		c.player.Apply(in)
	}
	return err
}

var uint8Array = js.Global().Get("Uint8Array")

// step runs one frame, and returns the picture after it.
func (c *client) step(dt float64) (any, error) {
	if c.player == nil {
		return nil, nil
	}
	c.player.Step(dt)
	frame, err := c.encoder.Encode(c.player.Picture())
	if err != nil {
		return nil, err
	}
	bytes := uint8Array.New(len(frame))
	js.CopyBytesToJS(bytes, frame)
	return bytes.Get("buffer"), nil
}

func (c *client) leave() {
	if c.player != nil {
		c.player.Leave()
	}
	c.player, c.encoder = nil, viewport.Encoder{}
}
