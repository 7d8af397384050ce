package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gamehost/gamehost/host"
)

func completeFolders(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

// completeExperiences offers names, and files once no name fits.
func completeExperiences(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var names []string
	if game, err := host.FindGame(""); err == nil {
		names = slices.DeleteFunc(game.Names(), func(name string) bool { return !strings.HasPrefix(name, typed) })
	}
	if len(names) == 0 {
		return completeLuaFiles(cmd, args, typed)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
