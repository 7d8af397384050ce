package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/scripting"
)

// lineReader returns the next line without its end, or io.EOF.
type lineReader func(prompt string) (string, error)

// runPrompt evaluates lines until input ends. Piped input gets no prompts, and fails if any line did.
func runPrompt(cmd *cobra.Command, sandbox *scripting.Plain) error {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		cmd.PrintErrln("Lua 5.1 in gamehost's sandbox. Ctrl-D leaves.")
		_, err := evaluateLines(cmd, sandbox, terminalLines(os.Stdin, os.Stderr))
		cmd.PrintErrln()
		return err
	}
	failed, err := evaluateLines(cmd, sandbox, pipedLines(cmd.InOrStdin()))
	if err == nil && failed {
		return errReported
	}
	return err
}

func evaluateLines(cmd *cobra.Command, sandbox *scripting.Plain, next lineReader) (failed bool, err error) {
	var input string
	var unfinished error
	for {
		prompt := ">> "
		if unfinished == nil {
			prompt, input = "> ", ""
		}
		line, err := next(prompt)
		if errors.Is(err, io.EOF) {
			return failed, unfinished
		} else if err != nil {
			return failed, err
		}
		values, err := sandbox.Eval(input + line)
		input, unfinished = input+line+"\n", nil
		switch {
		case scripting.IsIncomplete(err):
			unfinished = err
		case err != nil:
			printError(cmd.ErrOrStderr(), "", err)
			failed = true
		case len(values) > 0:
			fmt.Fprintln(cmd.OutOrStdout(), termtext.Escape(strings.Join(values, "\t")))
		}
	}
}

func pipedLines(input io.Reader) lineReader {
	scanner := bufio.NewScanner(input)
	scanner.Buffer(nil, gamefiles.MaxFileSize)
	return func(string) (string, error) {
		if scanner.Scan() {
			return scanner.Text(), nil
		}
		if err := scanner.Err(); err != nil {
			return "", fmt.Errorf("stdin: %w", err)
		}
		return "", io.EOF
	}
}

// terminalLines gives editing and history. The terminal is raw only while a line is typed,
// so that Ctrl-C still stops running code.
func terminalLines(in, out *os.File) lineReader {
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{in, out}, "")
	return func(prompt string) (string, error) {
		cooked, err := term.MakeRaw(int(in.Fd()))
		if err != nil {
			return "", err
		}
		defer func() { _ = term.Restore(int(in.Fd()), cooked) }()
		if width, height, err := term.GetSize(int(out.Fd())); err == nil && width > 0 {
			_ = editor.SetSize(width, height)
		}
		editor.SetPrompt(prompt)
		return editor.ReadLine()
	}
}
