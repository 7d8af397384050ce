package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gamehost/gamehost/host"
)

func newTypesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "types [PATH]",
		Short: "Write the editor's stubs for the API and for the game's classes",
		Long: `Writes .gamehost/types in the game that holds PATH, for the Lua language server:
the API, std, and the properties, RPCs, events and components of each class that
has a ---@class line above it. It adds a .luarc.json if there is none.

Run it again after declaring something new, and after updating gamehost.`,
		Args:              cobra.MaximumNArgs(1),
		RunE:              runTypes,
		ValidArgsFunction: completeFolders,
	}
}

func runTypes(cmd *cobra.Command, args []string) error {
	game, err := host.GameAt(append(args, ".")[0])
	if err != nil {
		return err
	}
	problems, err := host.WriteTypes(game, host.Options{})
	if err != nil {
		return err
	}
	printProblems(cmd.ErrOrStderr(), fromHere(game.Root(), problems))
	_, err = fmt.Fprintln(cmd.OutOrStdout(), "Wrote .gamehost/types.")
	return err
}
