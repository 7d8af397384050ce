package main

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/internal/gamefiles"
)

func newDAPCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "dap",
		Short: "Debug a game from an editor",
		Long: `Speaks the Debug Adapter Protocol on standard input and output. An editor runs it.

launch takes "program", which is an experience file, a spec or a recording, and
"args", which are flags of run, test or replay. attach takes "game", the folder
of a game that runs on this machine.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return host.ServeDebugAdapter(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), runLaunched)
		},
	}
}

// launchKey finds the host.Launch in the context of a command that an editor has launched.
type launchKey struct{}

func runLaunched(ctx context.Context, launch host.Launch) int {
	command := "run"
	if gamefiles.IsSpec(launch.Program) {
		command = "test"
	} else if filepath.Ext(launch.Program) == ".rec" {
		command = "replay"
	}
	root := newRootCommand()
	root.SetContext(context.WithValue(ctx, launchKey{}, launch))
	root.SetOut(launch.Options.Output)
	root.SetErr(launch.Errors)
	return execute(root, slices.Concat([]string{command}, launch.Args, []string{"--", launch.Program}))
}

// hostOptions returns those with which a command runs a game.
func hostOptions(cmd *cobra.Command) host.Options {
	if launch, isLaunched := cmd.Context().Value(launchKey{}).(host.Launch); isLaunched {
		return launch.Options
	}
	return host.Options{Output: cmd.OutOrStdout()}
}
