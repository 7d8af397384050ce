// Package console runs what is typed to a running host: a few commands, and Lua.
package console

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gamehost/gamehost/host/internal/machine"
	"github.com/gamehost/gamehost/runtime/experience"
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
	// Do runs f between two of the room's frames, and waits for it.
	Do func(ctx context.Context, f func(*machine.Server)) error
	// Reload logs its own report.
	Reload func(ctx context.Context)
}

// A command's word is Lua when an operator follows, as in `reload = 1` or `kick(player)`.
var commandLine = regexp.MustCompile(`^\s*(help|reload|stat|travel|kick)(?:\s+([^\s=(.:\[,].*?))?\s*$`)

// Run returns the answer to one input. It may hold players' text, and must be escaped for a terminal.
func (c Console) Run(ctx context.Context, input string) (string, error) {
	command, argument := "", input
	if match := commandLine.FindStringSubmatch(input); match != nil {
		command, argument = match[1], match[2]
	}
	switch command {
	case "help":
		return help, nil
	case "reload":
		c.Reload(ctx)
		return "", nil
	}
	run := map[string]func(*machine.Server, string) (string, error){"": lua, "stat": stat, "travel": travel, "kick": kick}[command]
	var answer string
	var failure error
	if err := c.Do(ctx, func(server *machine.Server) { answer, failure = run(server, argument) }); err != nil {
		return "", err
	}
	return answer, failure
}

func lua(server *machine.Server, code string) (string, error) {
	values, err := server.Scripts().Console(code)
	return strings.Join(values, "\t"), err
}

func travel(server *machine.Server, name string) (string, error) {
	if name == "" {
		return "", fmt.Errorf("travel takes an experience: %s", strings.Join(server.Program().Files().Experiences(), ", "))
	}
	if err := server.Director().Check(name); err != nil {
		return "", err
	}
	return "travelling to " + name, server.Director().ServerTravel(name, experience.Travel{})
}

func kick(server *machine.Server, argument string) (string, error) {
	if argument == "" {
		return "", errors.New("kick takes a player's id or name; stat game lists them")
	}
	player, reason, err := findPlayer(server.Director().Game().PlayerControllers(), argument)
	if err != nil {
		return "", err
	}
	if reason == "" {
		reason = "You were kicked"
	}
	return "kicked " + nameOf(player), player.Kick(reason)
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
