package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/scripting"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH]",
		Short: "Find a game's mistakes without playing it",
		Long: `Loads every experience, module and map of the game that holds PATH, and reads the
scripts for undefined globals, unknown members, and declarations that do nothing,
such as a handler for an input action that does not exist. It lists every problem as
file:line: message, and exits with 1 unless all of them are warnings.`,
		Example: `  gamehost check
  gamehost check mygame --json`,
		Args:              cobra.MaximumNArgs(1),
		RunE:              runCheck,
		ValidArgsFunction: completeLuaFiles,
	}
	cmd.Flags().Bool("json", false, "print the problems as JSON")
	return cmd
}

func runCheck(cmd *cobra.Command, args []string) error {
	game, err := host.GameAt(append(args, ".")[0])
	if err != nil {
		return err
	}
	problems, err := host.Check(game, host.Options{})
	if err != nil {
		return err
	}
	problems = fromHere(game.Root(), problems)
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetIndent("", "  ")
		err = encoder.Encode(map[string]any{"problems": problems})
	} else {
		printProblems(cmd.OutOrStdout(), problems)
		_, err = fmt.Fprintln(cmd.OutOrStdout(), countProblems(len(problems)))
	}
	if err == nil && slices.ContainsFunc(problems, func(p scripting.Problem) bool { return !p.Warning }) {
		return errReported
	}
	return err
}

func countProblems(n int) string {
	switch n {
	case 0:
		return "no problems"
	case 1:
		return "1 problem"
	}
	return fmt.Sprintf("%d problems", n)
}

// fromHere makes the problems' paths start at the working directory, so that a terminal can open them.
func fromHere(root string, problems []scripting.Problem) []scripting.Problem {
	here, _ := os.Getwd()
	moved := make([]scripting.Problem, len(problems))
	for i, problem := range problems {
		problem.File, _ = filepath.Abs(filepath.Join(root, problem.File))
		if relative, err := filepath.Rel(here, problem.File); err == nil {
			problem.File = filepath.ToSlash(relative)
		}
		moved[i] = problem
	}
	return moved
}

func printProblems(w io.Writer, problems []scripting.Problem) {
	for _, problem := range problems {
		fmt.Fprintln(w, termtext.Indent(problem.String(), "  "))
	}
}
