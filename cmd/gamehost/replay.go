package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/internal/gamefiles"
)

func newReplayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Run a recorded match again",
		Long: `Runs a recording as fast as it can, with no game folder, store or port, and
prints what the scripts printed. It exits with 0 if it stayed true to the
recording, and otherwise says at which frame it first differs, and in what.

In development, recordings are in the game's .gamehost/recordings folder.`,
		Example: `  gamehost replay bug.rec
  gamehost replay bug.rec --game .
  gamehost replay bug.rec --dashboard`,
		Args: needsArguments(1, "name the recording, as in: gamehost replay bug.rec"),
		RunE: runReplay,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return []string{"rec"}, cobra.ShellCompDirectiveFilterFileExt
		},
	}
	cmd.Flags().String("game", "", "run the edited code of the game in `DIR`")
	cmd.Flags().Bool("dashboard", false, "print a link at which to watch it, seek and inspect")
	_ = cmd.MarkFlagDirname("game") // the flag exists
	return cmd
}

func runReplay(cmd *cobra.Command, args []string) error {
	request := host.ReplayRequest{File: args[0]}
	if cmd.Flags().Changed("game") {
		dir, _ := cmd.Flags().GetString("game")
		game, err := gameInFolder(dir)
		if err != nil {
			return err
		}
		request.Game = &game
	}
	ctx, stop := untilInterrupted(cmd.Context())
	defer stop()
	if dashboard, _ := cmd.Flags().GetBool("dashboard"); dashboard {
		return host.WatchReplay(ctx, request, host.Options{})
	}
	return host.Replay(ctx, request, hostOptions(cmd))
}

// gameInFolder is FindGame for a folder alone, so that a mistyped one is never taken for the name of an experience.
func gameInFolder(dir string) (host.Game, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return host.Game{}, fmt.Errorf("--game %s: there is no such folder", dir)
	}
	root, isGame, err := gamefiles.FindRoot(dir)
	if err != nil {
		return host.Game{}, err
	}
	if !isGame {
		return host.Game{}, fmt.Errorf("--game %s: that is not a game's folder, which has a gamehost.toml or experiences/", dir)
	}
	return host.FindGame(root + string(filepath.Separator))
}
