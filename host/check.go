package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/scripting"
)

// GameAt returns the game that holds a file or a folder. Unlike FindGame it never means a built-in sample.
func GameAt(path string) (Game, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Game{}, fmt.Errorf("%s: no such file or folder", path)
	} else if err != nil {
		return Game{}, err
	}
	root, isGame, err := gamefiles.FindRoot(path)
	folder := gamefiles.Folder{Root: root}
	switch {
	case err != nil:
	case !info.IsDir() && filepath.Ext(path) == ".lua":
		folder, _, err = gamefiles.Locate(path)
	case !isGame:
		err = fmt.Errorf("%s is not in a game folder, which has a %s or an experiences/; make one with: gamehost new DIR", path, gamefiles.ConfigName)
	}
	if err != nil {
		return Game{}, err
	}
	folder.Base, err = standardLibrary()
	return Game{folder: folder}, err
}

// inspect goes on with the default settings if the game's are wrong, and returns that as a problem.
func (g Game) inspect(options Options) (*scripting.Inspection, []scripting.Problem, error) {
	files, err := g.read(nil)
	if err != nil {
		return nil, nil, err
	}
	var problems []scripting.Problem
	settings, err := config.Load(config.Sources{Root: g.Root()})
	if err != nil {
		settings = config.Default()
	} else if len(settings.Playlists) > 0 || len(files.Experiences()) == 0 {
		_, err = g.choose(files, settings)
	}
	for _, err := range eachError(err) {
		problem := scripting.ProblemOf(err, gamefiles.ConfigName)
		problem.File = gamefiles.ConfigName
		problems = append(problems, problem)
	}
	program := scripting.Compile(files, settings.Lua)
	return scripting.Inspect(scripting.Config{Program: program, Limits: settings.Lua, Seed: 1, Classes: options.Classes}, settings.Options), problems, nil
}

func eachError(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return joined.Unwrap()
	} else if err != nil {
		return []error{err}
	}
	return nil
}

// Check loads and validates a game without playing it, and returns every problem that it finds.
// An error means that the files could not be read.
func Check(game Game, options Options) ([]scripting.Problem, error) {
	inspection, problems, err := game.inspect(options)
	if err != nil {
		return nil, err
	}
	defer inspection.Close()
	std, err := standardLibrary()
	return append(problems, inspection.Problems(std)...), err
}
