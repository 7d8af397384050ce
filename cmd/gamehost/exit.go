package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/stdio"
	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/scripting"
)

const (
	exitFine   = 0
	exitFailed = 1 // the game or its files
	exitUsage  = 2
)

// usageError is wrong usage that a command notices only once it runs.
type usageError struct{ error }

// roomFault is a panic that a room or a client recovered from.
type roomFault interface {
	error
	GoStack() []byte
}

// errReported ends a command that has already told the user what failed.
var errReported = errors.New("already reported")

// execute runs a command line and returns its exit code.
func execute(root *cobra.Command, args []string) (code int) {
	stderr := root.ErrOrStderr()
	defer stdio.Flush()
	defer func() {
		if fault := recover(); fault != nil {
			reportFault(stderr, fmt.Errorf("internal error: %v", fault), debug.Stack())
			code = exitFailed
		}
	}()
	// Whatever fails before a command starts is wrong usage.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	stderr = cmd.ErrOrStderr()
	fault, isFault := errors.AsType[roomFault](err)
	switch {
	case isFault:
		reportFault(stderr, err, fault.GoStack())
		return exitFailed
	case err == nil:
		return exitFine
	case errors.Is(err, errReported):
		return exitFailed
	case started && !isUsage(err):
		printError(stderr, "gamehost: ", err)
		return exitFailed
	}
	printError(stderr, "gamehost: ", err)
	fmt.Fprintf(stderr, "See \"%s --help\".\n", cmd.CommandPath())
	return exitUsage
}

// neverWaitForStderr keeps the last message of a live game from holding up the exit, when nobody reads it.
func neverWaitForStderr(cmd *cobra.Command) { cmd.SetErr(stdio.NonBlocking(cmd.ErrOrStderr())) }

func isUsage(err error) bool {
	return errors.As(err, new(usageError)) || errors.As(err, new(*config.FlagError))
}

func printError(w io.Writer, prefix string, err error) {
	text := err.Error()
	if script, ok := errors.AsType[*scripting.Error](err); ok && script.Traceback != "" {
		text += "\n" + script.Traceback
	}
	fmt.Fprintln(w, prefix+termtext.Indent(text, "  "))
}

// reportFault keeps Go's stack trace out of the user's sight, in a file for a bug report.
func reportFault(w io.Writer, fault error, stack []byte) {
	printError(w, "gamehost: ", fault)
	file, err := os.CreateTemp("", "gamehost-fault-*.txt")
	if err != nil {
		return
	}
	defer file.Close()
	fmt.Fprintf(file, "gamehost %s\n%v\n\n%s", version(), fault, stack)
	fmt.Fprintf(w, "This is a bug in gamehost. Please report it, with the file %s.\n", file.Name())
}
