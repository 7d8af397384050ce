package main

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gamehost/gamehost/internal/suggest"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gamehost",
		Short: "Run multiplayer games that are written in Lua",
		Long: `gamehost runs multiplayer games that are written in Lua, and reloads their
scripts in the middle of a match.

Exit codes: 0 fine, 1 the game or its files failed, 2 wrong usage.`,
		Example: `  gamehost new mygame                  start a game
  gamehost run experiences/arena.lua   serve a game, with hot reload
  gamehost join 127.0.0.1:7777         join it, without a window
  gamehost test                        run the game's *_spec.lua files
  gamehost lua                         try Lua at a prompt`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		newNewCommand(),
		newRunCommand(),
		newJoinCommand(),
		newReplayCommand(),
		newCheckCommand(),
		newTestCommand(),
		newDAPCommand(),
		newExportCommand(),
		newTypesCommand(),
		newLuaCommand(),
	)
	root.SetFlagErrorFunc(explainFlagError)
	root.InitDefaultCompletionCmd()
	root.SetHelpCommand(newHelpCommand())
	refuseUnknownCommands(root)
	addVersionFlag(root)
	return root
}

// addVersionFlag does without cobra's, whose wording can be changed only by a template. A program that
// can run templates must keep every exported method, which makes the binary a fifth larger.
func addVersionFlag(root *cobra.Command) {
	wanted := root.Flags().Bool("version", false, "print the version")
	root.Args = cobra.ArbitraryArgs
	root.RunE = func(_ *cobra.Command, args []string) error {
		if *wanted {
			_, err := fmt.Fprintln(root.OutOrStdout(), "gamehost", version())
			return err
		}
		if err := unknownCommand(root, args); err != nil {
			return usageError{err}
		}
		return root.Help()
	}
}

func newHelpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND]",
		Short: "Explain a command",
		RunE: func(help *cobra.Command, args []string) error {
			topic, rest, err := help.Root().Find(args)
			if err != nil || len(rest) > 0 {
				return usageError{unknownCommand(topic, rest)}
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	}
}

// refuseUnknownCommands makes a command that only groups others fail on a mistyped one.
func refuseUnknownCommands(group *cobra.Command) {
	if group.Runnable() {
		return
	}
	group.Args = unknownCommand
	group.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	for _, cmd := range group.Commands() {
		refuseUnknownCommands(cmd)
	}
}

func unknownCommand(group *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	names := []string{"help"}
	for _, cmd := range group.Commands() {
		names = append(names, cmd.Name())
	}
	hint := suggest.Hint(args[0], names)
	switch {
	case group.HasParent():
	case args[0] == "version":
		hint = `; did you mean "--version"?`
	case isLuaFile(args[0]):
		hint = fmt.Sprintf(`; did you mean "gamehost run %s"?`, args[0])
	}
	return fmt.Errorf("unknown command %q%s", args[0], hint)
}

func explainFlagError(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	// After a mistyped command, the command is the mistake and not its flags.
	if cmd.HasSubCommands() && cmd.Flags().NArg() > 0 {
		return unknownCommand(cmd, cmd.Flags().Args())
	}
	dashes, name := "--", unknown.GetSpecifiedName()
	if shorthands := unknown.GetSpecifiedShortnames(); shorthands != "" {
		dashes, name = "-", shorthands
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	meant := suggest.Nearest(name, names)
	if cmd.Flags().Lookup(name) != nil {
		meant = name
	}
	if meant == "" {
		return fmt.Errorf("unknown flag %s%s", dashes, name)
	}
	return fmt.Errorf("unknown flag %s%s; did you mean --%s?", dashes, name, meant)
}

func version() string {
	release := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		release = info.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", release, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
