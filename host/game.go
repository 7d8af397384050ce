package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gamehost/gamehost/assets"
	"github.com/gamehost/gamehost/experiences"
	"github.com/gamehost/gamehost/host/config"
	_ "github.com/gamehost/gamehost/host/internal/workbook" // lets a snapshot read .xlsx files
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/scripts"
)

// Game says where a game's files are, and which experience was asked for.
type Game struct {
	folder gamefiles.Folder
	// embedded is set for a game that is not on disk.
	embedded *gamefiles.Files
	// isSample is set for one of the built-in samples.
	isSample bool
	// asked is a name of an experience or a playlist, or empty.
	asked string
}

var standardLibrary = sync.OnceValues(func() (*gamefiles.Files, error) { return gamefiles.FromFS(scripts.Std, "scripts") })

const builtInExperience = "arena"

// FindGame locates a game as `gamehost run` does. The argument is the path of an experience's file
// or of a game's folder, the name of an experience or a playlist of the game around the working
// directory, or empty. Outside a game folder a name means a built-in sample, and no name the arena.
func FindGame(argument string) (Game, error) {
	std, err := standardLibrary()
	if err != nil {
		return Game{}, err
	}
	if strings.EqualFold(filepath.Ext(argument), ".lua") {
		return gameOfFile(argument, std)
	}
	start, asked := ".", argument
	if info, err := os.Stat(argument); err == nil && info.IsDir() {
		if _, isGame, _ := gamefiles.FindRoot(argument); isGame && (strings.ContainsAny(argument, `./\`) || !inGame(".")) {
			start, asked = argument, ""
		}
	}
	root, isGame, err := gamefiles.FindRoot(start)
	switch {
	case err != nil:
		return Game{}, err
	case isGame:
		return Game{folder: gamefiles.Folder{Root: root, Base: std}, asked: asked}, nil
	}
	return builtInGame(asked, std)
}

func inGame(dir string) bool {
	_, isGame, _ := gamefiles.FindRoot(dir)
	return isGame
}

func gameOfFile(file string, std *gamefiles.Files) (Game, error) {
	folder, path, err := gamefiles.Locate(file)
	if err != nil {
		return Game{}, err
	}
	name, isExperience := gamefiles.ExperienceName(path)
	if !isExperience {
		return Game{}, fmt.Errorf("%s is a script, and not an experience; run a file in experiences/", file)
	}
	folder.Base = std
	return Game{folder: folder, asked: name}, nil
}

func builtInGame(asked string, std *gamefiles.Files) (Game, error) {
	sampleScripts, err := gamefiles.FromFS(scripts.Samples, "scripts")
	if err != nil {
		return Game{}, err
	}
	samples, err := gamefiles.FromFS(experiences.Samples, "experiences")
	if err != nil {
		return Game{}, err
	}
	sampleAssets, err := gamefiles.FromFS(assets.Samples, gamefiles.AssetsDir)
	if err != nil {
		return Game{}, err
	}
	if asked == "" {
		asked = builtInExperience
	}
	if !slices.Contains(samples.Experiences(), asked) {
		return Game{}, fmt.Errorf("there is no experience %q: this is not a game folder, and the built-in samples are %s",
			asked, strings.Join(samples.Experiences(), ", "))
	}
	return Game{embedded: samples.Over(sampleAssets).Over(sampleScripts).Over(std), isSample: true, asked: asked}, nil
}

// EmbeddedGame is a game whose scripts/, experiences/ and assets/ are in fsys, such as an embed.FS.
// The experience is a name, or empty. It is never reloaded.
func EmbeddedGame(fsys fs.FS, experience string) (Game, error) {
	std, err := standardLibrary()
	if err != nil {
		return Game{}, err
	}
	files, err := gamefiles.FromFS(fsys, ".")
	if err != nil {
		return Game{}, err
	}
	return Game{embedded: files.Over(std), asked: experience}, nil
}

// Root returns the game's folder, where its gamehost.toml would be, or "" for a game that is not on disk.
func (g Game) Root() string { return g.folder.Root }

func (g Game) read(previous *gamefiles.Files) (*gamefiles.Files, error) {
	if g.embedded != nil {
		return g.embedded, nil
	}
	return g.folder.Read(previous)
}

// choose picks what to play: the argument, then the Experience option, then the first playlist,
// then the only experience.
func (g Game) choose(files *gamefiles.Files, settings config.Config) (config.Playlist, error) {
	name := g.asked
	if option, given := settings.Options["Experience"]; name == "" && given {
		name = fmt.Sprint(option)
	}
	for _, playlist := range settings.Playlists {
		if _, err := files.ExperiencePath(playlist.Experience); err != nil {
			return playlist, fmt.Errorf("%s: playlist %q: %w", gamefiles.ConfigName, playlist.Name, err)
		}
	}
	for _, playlist := range settings.Playlists {
		if name == "" || playlist.Name == name {
			return playlist, nil
		}
	}
	if all := files.Experiences(); name == "" && len(all) == 0 {
		return config.Playlist{}, errors.New("this game has no experience; write one, such as experiences/main.lua with the line: return Experience{}")
	} else if name == "" && len(all) > 1 {
		return config.Playlist{}, fmt.Errorf("this game has several experiences (%s); name one, as in: gamehost run %s", strings.Join(all, ", "), all[0])
	} else if name == "" {
		name = all[0]
	}
	_, err := files.ExperiencePath(name)
	return config.Playlist{Name: name, Title: name, Experience: name, Options: settings.Options, MaxPlayers: settings.MaxPlayers}, err
}

// Names returns the sorted names of the game's experiences and playlists, as far as they can be read.
func (g Game) Names() []string {
	g.folder.NoAssets = true
	files, _ := g.read(nil)
	names := slices.Clone(files.Experiences())
	if settings, err := config.Load(config.Sources{Root: g.Root()}); err == nil {
		for _, playlist := range settings.Playlists {
			names = append(names, playlist.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
