//go:build unix

package main

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path"
	"runtime/pprof"
	"strings"
	"time"

	"github.com/gamehost/gamehost/scripting"
)

//go:embed lua/*.lua
var luaPrograms embed.FS

// luaRole is the child that runs the program on its input, as `lua5.1 -` does.
const luaRole = "lua"

// compareLua runs each program on lua5.1 and in the sandbox in turn, and prints the medians of their CPU times and
// of each round's ratio. With no names it runs them all.
func compareLua(names []string, rounds int, profile string) error {
	if len(names) == 0 {
		files, _ := fs.Glob(luaPrograms, "lua/*.lua") // the pattern is valid
		for _, file := range files {
			names = append(names, strings.TrimSuffix(path.Base(file), ".lua"))
		}
	}
	fmt.Println("| Program | `lua5.1`, ms | gamehost, ms | Ratio |\n|---|---|---|---|")
	product := 1.0
	for _, name := range names {
		var theirs, ours, ratios []float64
		for range rounds {
			peerMs, ourMs, err := timeBothSides(name, profile)
			if err != nil {
				return err
			}
			theirs, ours, ratios = append(theirs, peerMs), append(ours, ourMs), append(ratios, ourMs/peerMs)
		}
		fmt.Printf("| `%s` | %.0f | %.0f | %.2f |\n", name, median(theirs), median(ours), median(ratios))
		product *= median(ratios)
	}
	fmt.Printf("| Geometric mean | | | %.2f |\n", math.Pow(product, 1/float64(len(names))))
	return nil
}

// timeBothSides fails unless the two print the same.
func timeBothSides(name, profile string) (peerMs, ourMs float64, err error) {
	source, err := luaPrograms.ReadFile("lua/" + name + ".lua")
	if err != nil {
		return 0, 0, err
	}
	self, err := os.Executable()
	if err != nil {
		return 0, 0, err
	}
	want, peerMs, err := timeProcess(source, "lua5.1", "-")
	if err != nil {
		return 0, 0, err
	}
	got, ourMs, err := timeProcess(source, self, profile)
	if err == nil && got != want {
		err = fmt.Errorf("%s printed %q, and on lua5.1 %q", name, got, want)
	}
	return peerMs, ourMs, err
}

func timeProcess(input []byte, program, arg string) (output string, cpuMs float64, err error) {
	cmd := exec.Command(program, arg)
	cmd.Stdin, cmd.Stderr, cmd.Env = bytes.NewReader(input), os.Stderr, append(os.Environ(), roleVariable+"="+luaRole)
	printed, err := cmd.Output()
	if err != nil {
		return "", 0, fmt.Errorf("%s: %w", program, err)
	}
	return string(printed), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds() * 1000, nil
}

func runLuaFromInput(profile string) error {
	var source bytes.Buffer
	if _, err := source.ReadFrom(os.Stdin); err != nil {
		return err
	}
	if profile != "" {
		file, err := os.Create(profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	// The limits stay on, as in a game, but leave room for a whole program in one call.
	limits := scripting.Limits{Instructions: 1e10, Time: time.Minute}
	return scripting.NewPlain(scripting.PlainOptions{Output: os.Stdout, Limits: limits}).Run("program.lua", source.Bytes())
}
