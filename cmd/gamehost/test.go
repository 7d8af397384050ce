package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/gamehost/gamehost/host"
)

func newTestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run a game's *_spec.lua files",
		Long: `Runs the specs in the given files and folders, or all of the game's. A spec plays
a real server and real clients over a simulated network, on simulated time.`,
		Example: `  gamehost test
  gamehost test scripts/arena/hero_spec.lua
  gamehost test --filter respawn --junit results.xml`,
		RunE:              runTest,
		ValidArgsFunction: completeLuaFiles,
	}
	cmd.Flags().String("filter", "", "run only the tests whose name holds `TEXT`")
	cmd.Flags().String("junit", "", "also write the results to `FILE` as JUnit XML")
	cmd.Flags().Bool("watch", false, "run again whenever a script, a spec or a map is saved")
	return cmd
}

func runTest(cmd *cobra.Command, args []string) error {
	if watch, _ := cmd.Flags().GetBool("watch"); !watch {
		return runSpecs(cmd, args)
	}
	game, err := host.GameAt(append(args, ".")[0])
	if err != nil {
		return err
	}
	// Nothing needs an orderly end, so Ctrl-C is left to stop the process, in the middle of a test too.
	game.Watch(cmd.Context(), func() {
		if err := runSpecs(cmd, args); err != nil && !errors.Is(err, errReported) {
			printError(cmd.ErrOrStderr(), "gamehost: ", err)
		}
		cmd.PrintErrln("Waiting for a save. Ctrl-C stops.")
	})
	return nil
}

func runSpecs(cmd *cobra.Command, args []string) error {
	request := host.SpecRequest{Paths: args}
	request.Filter, _ = cmd.Flags().GetString("filter")
	results, err := host.RunSpecs(cmd.Context(), request, hostOptions(cmd))
	if err != nil {
		return err
	}
	if path, _ := cmd.Flags().GetString("junit"); path != "" {
		file, err := os.Create(path)
		if err != nil {
			return fileError(path, err)
		}
		if err := errors.Join(results.WriteJUnit(file), file.Close()); err != nil {
			return fileError(path, err)
		}
	}
	if err := results.WriteText(cmd.OutOrStdout()); err != nil {
		return err
	}
	if results.Failed() > 0 {
		return errReported
	}
	return nil
}
