package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/bus"
	"github.com/gamehost/gamehost/host/internal/rig"
	"github.com/gamehost/gamehost/host/internal/specreport"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/scripting"
)

// SpecRequest says which specs to run.
type SpecRequest struct {
	// Paths are *_spec.lua files, and folders to search for them. With none, the game around the working directory.
	Paths []string
	// Filter keeps the tests whose name holds this text.
	Filter string
}

// SpecResults are the outcomes of a run of specs.
type SpecResults []scripting.SpecResult

// RunSpecs runs each spec file against its own game folder, with that folder's gamehost.toml.
// A test that fails is no error: it is in the results.
func RunSpecs(ctx context.Context, request SpecRequest, options Options) (SpecResults, error) {
	files, err := findSpecs(request.Paths)
	if err != nil {
		return nil, err
	}
	var results SpecResults
	var last *gamefiles.Files
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return results, errors.New("interrupted")
		}
		games, path, err := rigFor(file, last)
		if err != nil {
			return results, err
		}
		last, games.Classes = games.Files, options.Classes
		source, err := os.ReadFile(file)
		if err != nil {
			return results, err
		}
		games.Debugging = options.debugging()
		spec := scripting.Spec{
			Path: path, Source: source, Files: games.Files, Limits: games.Settings.Lua, Filter: request.Filter,
			Print: options.machineConfig(games.Settings).Print, Rig: games,
		}
		stopDebugging := options.debugSpec(&spec)
		results = append(results, scripting.RunSpec(spec)...)
		stopDebugging()
	}
	if len(results) == 0 && request.Filter != "" {
		return nil, fmt.Errorf("no test has %q in its name", request.Filter)
	}
	return results, nil
}

func rigFor(file string, previous *gamefiles.Files) (games rig.Rig, path string, err error) {
	folder, path, err := gamefiles.Locate(file)
	if err != nil {
		return games, "", err
	}
	if folder.Base, err = standardLibrary(); err != nil {
		return games, "", err
	}
	if games.Files, err = folder.Read(previous); err != nil {
		return games, "", err
	}
	games.Bus = bus.New()
	games.Folders = []string{filepath.Dir(file), folder.Root}
	games.Settings, err = config.Load(config.Sources{Root: folder.Root})
	return games, path, err
}

func findSpecs(paths []string) ([]string, error) {
	if len(paths) == 0 {
		root, _, err := gamefiles.FindRoot(".")
		if err != nil {
			return nil, err
		}
		paths = []string{root}
	}
	var files []string
	for _, start := range paths {
		info, err := os.Stat(start)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: no such file or folder", start)
		} else if err != nil {
			return nil, err
		}
		found := []string{start}
		if info.IsDir() {
			found, err = specsUnder(start)
		} else if !gamefiles.IsSpec(filepath.ToSlash(start)) {
			err = fmt.Errorf("%s is not a spec: its name does not end in _spec.lua", start)
		}
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("there is no *_spec.lua file under %s", start)
		}
		files = append(files, slices.DeleteFunc(found, func(file string) bool { return slices.Contains(files, file) })...)
	}
	return files, nil
}

func specsUnder(folder string) (files []string, err error) {
	// The separator makes WalkDir follow the folder if it is a link.
	start := folder + string(filepath.Separator)
	err = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path != start && entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return filepath.SkipDir
		case !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && gamefiles.IsSpec(entry.Name()):
			files = append(files, path)
		}
		return nil
	})
	return files, err
}

// Failed returns how many tests failed.
func (r SpecResults) Failed() int { return specreport.Count(r, scripting.SpecFailed) }

// WriteText lists the failures, and ends with the line "N passed, N failed".
func (r SpecResults) WriteText(w io.Writer) error { return specreport.Text(w, r) }

// WriteJUnit writes JUnit XML.
func (r SpecResults) WriteJUnit(w io.Writer) error { return specreport.JUnit(w, r) }
