package host

import (
	"context"
	"errors"
	"fmt"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/console"
	"github.com/gamehost/gamehost/host/internal/logging"
	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/host/internal/terminal"
	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/scripting"
)

// Console is a prompt for Lua and commands, on the process's terminal. A nil Console does nothing.
type Console struct{ terminal *terminal.Terminal }

// NewConsole returns nil in production and away from a terminal. Otherwise it sets the Log and the Output of
// options, which are for the host that it will serve, so that they do not garble the line being typed.
func NewConsole(settings config.Config, options *Options) *Console {
	screen := terminal.Open()
	if screen == nil || settings.Production {
		return nil
	}
	options.Output, options.Log = screen, logging.New(screen, settings.Log)
	return &Console{screen}
}

// Serve takes the keyboard once the host is ready, until ctx ends. Ctrl-C calls interrupt.
// It returns at once, with a function that restores the terminal and must be called before the process exits.
func (c *Console) Serve(ctx context.Context, h *Host, interrupt func()) (restore func()) {
	if c == nil {
		return func() {}
	}
	context.AfterFunc(ctx, c.terminal.Stop)
	go func() {
		select {
		case <-ctx.Done():
		case <-h.Ready():
			if c.terminal.Start(interrupt) == nil {
				c.converse(ctx, console.Console{Room: h.firstRoom, Reload: func(ctx context.Context) { _, _ = h.Reload(ctx) }})
			}
		}
	}()
	return c.terminal.Stop
}

func (h *Host) firstRoom() (*room.Room, error) {
	rooms := h.devUIRooms()
	if len(rooms) == 0 {
		return nil, errors.New("no room is open")
	}
	return rooms[0].Room, nil
}

func (c *Console) converse(ctx context.Context, commands console.Console) {
	defer c.terminal.Stop()
	fmt.Fprintln(c.terminal, "Type Lua, or help.")
	for prompt, input := "> ", ""; ; {
		line, err := c.terminal.ReadLine(prompt)
		if err != nil {
			return
		}
		answer, err := commands.Run(ctx, input+line)
		// An empty line gives up on an unfinished input.
		if scripting.IsIncomplete(err) && line != "" {
			prompt, input = ">> ", input+line+"\n"
			continue
		}
		if prompt, input = "> ", ""; err != nil {
			answer = err.Error()
		}
		if answer != "" && ctx.Err() == nil {
			fmt.Fprintln(c.terminal, termtext.Escape(answer))
		}
	}
}
