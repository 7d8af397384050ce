package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/config"
)

func newJoinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "join ADDR",
		Short: "Join a game as a client without a window",
		Long: `Joins the server at ADDR: host:port for UDP, or a ws:// or wss:// URL. The server
sends the game's scripts, so no files are needed; what they print appears here.

Exits with 1 and the reason if it is refused or dropped.`,
		Example: `  gamehost join 127.0.0.1:7777 --name Ann --identity ann.secret
  gamehost join 127.0.0.1:7777 --count 50 --for 30s
  gamehost join ws://127.0.0.1:7780 --net-latency 75ms --net-loss 5%`,
		Args:              needsArguments(1, "give the server's address, as in: gamehost join 127.0.0.1:7777"),
		RunE:              runJoin,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	flags := cmd.Flags()
	flags.String("name", "", "play as `NAME`")
	flags.String("room", "", "join `ROOM`: a playlist, a room's code, or new:PLAYLIST for a private room")
	flags.String("language", "", "show the game's text in the language `CODE`, such as ko")
	flags.String("identity", "", "be the player whose secret or JWT is in `FILE`; a missing file is made")
	flags.Int("count", 1, "join with `N` clients, for a load test")
	flags.Duration("for", 0, "leave after `TIME`, as in 10s")
	flags.StringArray("option", nil, "give `NAME=VALUE` to the GameMode's PreLogin")
	flags.String("server-key", "", "refuse a server whose public key is not `KEY`")
	flags.String("config", "", "read the log settings and the Lua limits from `FILE`")
	addNetworkFlags(cmd)
	return cmd
}

func runJoin(cmd *cobra.Command, args []string) error {
	request, err := joinRequest(cmd, args[0])
	if err != nil {
		return usageError{err}
	}
	conditions, err := networkConditions(cmd)
	if err != nil {
		return err
	}
	file, _ := cmd.Flags().GetString("config")
	settings, err := config.Load(config.Sources{File: file, Environ: os.Environ()})
	if err != nil {
		return err
	}
	if path, _ := cmd.Flags().GetString("identity"); path != "" {
		if request.Credentials, err = readCredentials(path, request.Count); err != nil {
			return fmt.Errorf("--identity: %w", err)
		}
	}
	ctx, stop := untilInterrupted(cmd.Context())
	defer stop()
	if stay, _ := cmd.Flags().GetDuration("for"); stay < 0 {
		return usageError{errors.New("--for takes a time that is not negative")}
	} else if stay > 0 {
		ctx, stop = context.WithTimeout(ctx, stay)
		defer stop()
	}
	neverWaitForStderr(cmd)
	return host.Join(ctx, request, settings, host.Options{Output: cmd.OutOrStdout(), Conditions: conditions})
}

func joinRequest(cmd *cobra.Command, address string) (host.JoinRequest, error) {
	flags := cmd.Flags()
	request := host.JoinRequest{Address: address, Options: map[string]string{}}
	request.Name, _ = flags.GetString("name")
	request.Room, _ = flags.GetString("room")
	request.Language, _ = flags.GetString("language")
	request.ServerKey, _ = flags.GetString("server-key")
	if request.Count, _ = flags.GetInt("count"); request.Count < 1 || request.Count > host.MaxJoinCount {
		return request, fmt.Errorf("--count takes a number from 1 to %d", host.MaxJoinCount)
	}
	options, _ := flags.GetStringArray("option")
	for _, option := range options {
		name, value, found := strings.Cut(option, "=")
		if !found || name == "" {
			return request, fmt.Errorf("--option takes NAME=VALUE, got %q", option)
		}
		request.Options[name] = value
	}
	return request, nil
}
