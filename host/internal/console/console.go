// Package console runs what is typed to a running host: a few commands, and Lua.
package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gamehost/gamehost/host/internal/command"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

const help = `stat game             the experience, its players and its actors
stat net              each connection, and what the traffic goes to
reload                read the files again, and hot reload
travel EXPERIENCE     open a new world, and keep the players
kick PLAYER [REASON]  by id, or by name
help                  this list
Anything else is Lua, run on the server between two frames. Ctrl-C shuts down.`

// Console reaches one room of a host.
type Console struct {
	// Room returns the one that commands go to.
	Room func() (*room.Room, error)
	// Reload logs its own report.
	Reload func(ctx context.Context)
}

// A command's word is Lua when an operator follows, as in `reload = 1` or `kick(player)`.
var commandLine = regexp.MustCompile(`^\s*(help|reload|stat|travel|kick)(?:\s+([^\s=(.:\[,].*?))?\s*$`)

// Run returns the answer to one input. It may hold players' text, and must be escaped for a terminal.
func (c Console) Run(ctx context.Context, input string) (string, error) {
	name, argument := "", input
	if match := commandLine.FindStringSubmatch(input); match != nil {
		name, argument = match[1], match[2]
	}
	switch name {
	case "help":
		return help, nil
	case "reload":
		c.Reload(ctx)
		return "", nil
	}
	r, err := c.Room()
	if err != nil {
		return "", err
	}
	run := map[string]func(context.Context, *room.Room, string) (string, error){"": lua, "stat": stat, "travel": travel, "kick": kick}[name]
	return run(ctx, r, argument)
}

// read returns what f makes of the server, which it must not change.
func read[T any](ctx context.Context, r *room.Room, f func(*peer.Server) (T, error)) (T, error) {
	var result, none T
	var failure error
	if err := r.Read(ctx, func(server *peer.Server) { result, failure = f(server) }); err != nil {
		return none, err // f may still run, so result is not ours to read
	}
	return result, failure
}

func lua(ctx context.Context, r *room.Room, code string) (string, error) {
	in := &command.Lua{Code: code}
	if err := r.Apply(ctx, in); err != nil {
		return "", err
	}
	return strings.Join(in.Values, "\t"), in.Err
}

func travel(ctx context.Context, r *room.Room, name string) (string, error) {
	if name == "" {
		return read(ctx, r, func(server *peer.Server) (string, error) {
			return "", fmt.Errorf("travel takes an experience: %s", strings.Join(server.Program().Files().Experiences(), ", "))
		})
	}
	in := &command.Travel{Experience: name, NewWorld: true}
	if err := r.Apply(ctx, in); err != nil {
		return "", err
	}
	return "travelling to " + name, in.Err
}

func kick(ctx context.Context, r *room.Room, argument string) (string, error) {
	if argument == "" {
		return "", errors.New("kick takes a player's id or name; stat game lists them")
	}
	in := &command.Kick{}
	name, err := read(ctx, r, func(server *peer.Server) (string, error) {
		player, reason, err := findPlayer(server.Director().Game().PlayerControllers(), argument)
		if err != nil {
			return "", err
		}
		in.Controller, in.Reason = peer.AddressOf(&player.Object), cmp.Or(reason, "You were kicked")
		return nameOf(player), nil
	})
	if err == nil {
		err = r.Apply(ctx, in)
	}
	if err != nil {
		return "", err
	}
	return "kicked " + name, in.Err
}

// findPlayer takes an id, or else the longest name that text starts with, since names may hold spaces.
func findPlayer(players []*gameplay.PlayerController, text string) (found *gameplay.PlayerController, rest string, err error) {
	longest := 0
	for _, player := range players {
		if after, is := strings.CutPrefix(text+" ", strconv.Itoa(idOf(player))+" "); is {
			return player, strings.TrimSpace(after), nil
		}
		switch after, is := strings.CutPrefix(text+" ", nameOf(player)+" "); {
		case is && len(nameOf(player)) > longest:
			found, rest, longest, err = player, strings.TrimSpace(after), len(nameOf(player)), nil
		case is && len(nameOf(player)) == longest:
			err = fmt.Errorf("several players are named %q; give the id that stat game shows", nameOf(player))
		}
	}
	if found == nil {
		err = fmt.Errorf("there is no player %q; stat game lists them", text)
	}
	return found, rest, err
}

func nameOf(player *gameplay.PlayerController) string {
	if state := player.PlayerState(); state != nil {
		return state.PlayerName()
	}
	return player.Name()
}

func idOf(player *gameplay.PlayerController) int {
	if state := player.PlayerState(); state != nil {
		return state.PlayerID()
	}
	return 0
}
